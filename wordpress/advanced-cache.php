<?php

/**
 * A page cache for WordPress with no purge rules: selectcache drops a page when a row that it read changes.
 * Copy this file into wp-content, and add define('WP_CACHE', true); to wp-config.php.
 */

declare(strict_types=1);

use SelectCache\Memo;

(static function (): void {
    $isVisit = ($_SERVER['REQUEST_METHOD'] ?? '') === 'GET' && defined('WP_USE_THEMES') && WP_USE_THEMES;
    if (!$isVisit || !class_exists(Memo::class)) {
        return;
    }
    if (file_exists(WP_CONTENT_DIR . '/object-cache.php')) {
        header('X-SelectCache: off, because it cannot see what pages read from object-cache.php');

        return;
    }

    // Any cookie may change the page, so only those of analytics scripts and WordPress's own test are passed over.
    $ignored = defined('SELECTCACHE_IGNORED_COOKIES')
        ? SELECTCACHE_IGNORED_COOKIES
        : '/^(_ga|_gid|_gat|_gcl|_fbp|_pk_|__utm|__cf|wordpress_test_cookie$)/';
    $cookies = preg_grep($ignored, array_keys($_COOKIE), PREG_GREP_INVERT);
    $logins = ['HTTP_AUTHORIZATION', 'REDIRECT_HTTP_AUTHORIZATION', 'PHP_AUTH_USER', 'REMOTE_USER'];
    $address = [ABSPATH, DB_NAME, is_ssl(), $_SERVER['HTTP_HOST'] ?? '', $_SERVER['REQUEST_URI']];
    if ($cookies !== [] || array_filter(array_intersect_key($_SERVER, array_flip($logins))) !== []) {
        header('X-SelectCache: bypass');

        return;
    }

    $memo = Memo::begin('WordPress page ' . hash('sha256', serialize($address)));
    if ($memo->hit) {
        [$status, $headers, $body] = $memo->value;
        header_remove();
        foreach ([...$headers, 'X-SelectCache: hit'] as $header) {
            header($header, replace: false);
        }
        http_response_code($status);
        echo $body;
        exit;
    }

    ob_start(static function (string $body, int $phase) use ($memo): string {
        $personal = '/^(Set-Cookie|Vary|Content-Encoding):|^Cache-Control:.*(private|no-store)/i';
        $fatal = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;
        $isForAll = $phase === (PHP_OUTPUT_HANDLER_START | PHP_OUTPUT_HANDLER_FINAL)
            && in_array(http_response_code(), [200, 301, 404, 410], strict: true)
            && preg_grep($personal, headers_list()) === []
            && ((error_get_last()['type'] ?? 0) & $fatal) === 0
            && !defined('DONOTCACHEPAGE')
            && !wp_using_ext_object_cache()
            && empty($GLOBALS['current_user']->ID);
        $isForAll ? $memo->end([http_response_code(), headers_list(), $body]) : $memo->cancel();
        if (!headers_sent()) {
            header('X-SelectCache: miss' . (WP_DEBUG ? ', ' . json_encode(SelectCache\lastMemo()->reason) : ''));
        }

        return $body;
    });
})();
