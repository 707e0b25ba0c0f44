<?php

/** What common plugins do to the database while visitors read. */

declare(strict_types=1);

add_action('wp_head', static function (): void {
    if (is_single()) {
        $post = get_queried_object_id();
        update_post_meta($post, 'views', (int) get_post_meta($post, 'views', true) + 1);
    }
});

// Three widgets keep what they fetched in transients. One runs out at every tenth visit, whatever the time.
add_action('wp_footer', static function (): void {
    $visit = (int) ($_SERVER['HTTP_X_VISIT'] ?? 1);
    foreach (['weather', 'rates', 'feed'] as $index => $name) {
        if ($visit % 30 === 10 * $index) {
            delete_transient($name);
        }
        $fetched = get_transient($name);
        if ($fetched === false) {
            set_transient($name, $fetched = "$name of visit $visit", DAY_IN_SECONDS);
        }
        echo "<p>$fetched</p>";
    }
});
