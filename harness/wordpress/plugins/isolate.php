<?php

/** A must-use plugin that keeps the blog off the network, and reports its database time when asked. */

declare(strict_types=1);

add_filter('pre_http_request', static fn (): WP_Error => new WP_Error('offline', 'This blog makes no requests.'));
add_filter('pre_wp_mail', '__return_false');

if (SAVEQUERIES) {
    add_action('shutdown', static function (): void {
        printf('<!-- database seconds: %F -->', array_sum(array_column($GLOBALS['wpdb']->queries, 1)));
    });
}
