<?php

/** A must-use plugin that keeps the blog off the network, and lets one address comment again at once. */

declare(strict_types=1);

add_filter('pre_http_request', static fn (): WP_Error => new WP_Error('offline', 'This blog makes no requests.'));
add_filter('pre_wp_mail', '__return_false');
add_filter('comment_flood_filter', '__return_false', 99);
