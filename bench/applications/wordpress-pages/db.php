<?php

/** What common plugins do that a page cache has to live with. As db.php, it loads without being activated. */

declare(strict_types=1);

// Comments and edits bump the version of a cache, in an autoloaded transient that the category pages read.
foreach (['comment_post', 'post_updated'] as $action) {
    add_action($action, static fn (): bool => set_transient('version', (int) get_transient('version') + 1));
}

// Each run of cron has a job to do, which bumps another.
add_action('init', static fn (): bool => wp_doing_cron() && wp_schedule_single_event(time() - 1, 'count_run'));
add_action('count_run', static fn (): bool => set_transient('runs', (int) get_transient('runs') + 1));

add_action('wp_footer', static function (): void {
    if (is_category()) {
        echo '<p>Version ', (int) get_transient('version'), '</p>';
    }
    if (is_search()) {
        set_transient('latest_search', microtime());
    }
    // One post in ten has a price, which depends on the visitor's country.
    if (is_single() && get_queried_object_id() % 10 === 5) {
        echo '<p>', ($_SERVER['HTTP_CF_IPCOUNTRY'] ?? 'US') === 'US' ? '$100' : '119 EUR', '</p>';
    }
});
