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
        : '/^(_ga(_[A-Z\d]+)?|_gid|_gat(_.+)?|_gcl_\w+|_fbp|_pk_(id|ses)_.+|__utm.|__cf_bm|wordpress_test_cookie)$/';
    $cookies = preg_grep($ignored, array_keys($_COOKIE), PREG_GREP_INVERT);
    $logins = ['HTTP_AUTHORIZATION', 'REDIRECT_HTTP_AUTHORIZATION', 'PHP_AUTH_USER', 'REMOTE_USER'];
    $hasLogin = array_filter(array_intersect_key($_SERVER, array_flip($logins))) !== [];
    // WordPress and its plugins answer these otherwise, at the same address and without a Vary header.
    $wantsJson = stripos(($_SERVER['HTTP_ACCEPT'] ?? '') . ($_SERVER['CONTENT_TYPE'] ?? ''), 'json') !== false;
    if ($cookies !== [] || $hasLogin || $wantsJson) {
        header('X-SelectCache: bypass');

        return;
    }

    $setting = static fn (string $name): string => defined($name) ? (string) constant($name) : '';
    // The salts seal pages where the database needs no password. Those of the sample file are all the same phrase.
    $salts = $setting('AUTH_KEY') !== $setting('AUTH_SALT') ? $setting('AUTH_KEY') . $setting('AUTH_SALT') : '';
    $login = [$setting('DB_HOST') . '/' . $setting('DB_NAME'), $setting('DB_USER'), $setting('DB_PASSWORD') . $salts];
    $address = [ABSPATH, is_ssl(), $_SERVER['REQUEST_URI']];
    $memo = Memo::begin('WordPress page ' . hash('sha256', serialize($address)), login: $login);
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
        $personal = '/^(Set-Cookie|Vary|Content-Encoding):|^Cache-Control:.*(private|no-store|no-cache)/i';
        $fatal = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;
        // Code that streams its output closes this buffer before the page is whole.
        $isWhole = $phase === (PHP_OUTPUT_HANDLER_START | PHP_OUTPUT_HANDLER_FINAL)
            && did_action('shutdown') > 0
            && ((error_get_last()['type'] ?? 0) & $fatal) === 0;
        $isForAll = $isWhole
            && in_array(http_response_code(), [200, 301], strict: true)
            && preg_grep($personal, headers_list()) === []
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
