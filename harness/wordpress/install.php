<?php

/** Installs the blog in $folder and writes $postCount posts, the same ones every time. */

declare(strict_types=1);

define('ABSPATH', "{$GLOBALS['folder']}/");
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = $GLOBALS['host'];

require ABSPATH . 'wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Workshop notes', 'admin', 'admin@blog.invalid', false, '', $GLOBALS['adminPassword']);
// A notification would look the commenter's address up in the DNS, and an avatar's host is picked at random.
foreach (['comments_notify', 'moderation_notify', 'comment_previously_approved', 'show_avatars'] as $option) {
    update_option($option, '0');
}

mt_srand(1);
$words = explode(' ', 'oak ash walnut chisel plane joint glue grain bench dovetail saw clamp finish oil drawer frame');
$text = static fn (int $count): string => ucfirst(implode(' ', array_map(
    static fn (): string => $words[mt_rand(0, count($words) - 1)],
    range(1, $count),
)));
$categories = array_map(wp_create_category(...), ['Tools', 'Timber', 'Projects']);

wp_defer_term_counting(true);
for ($number = 1; $number <= $GLOBALS['postCount']; $number++) {
    $date = gmdate('Y-m-d H:i:s', gmmktime(0, 0, 0, 1, 1, 2020) + $number * 36000);
    $post = wp_insert_post([
        'post_author' => 1,
        'post_title' => $text(4) . " $number",
        'post_content' => implode("\n\n", array_map($text, [80, 120, 100])),
        'post_status' => 'publish',
        'post_date' => $date,
        'post_category' => [$categories[$number % 3]],
        'tags_input' => ['tag-' . $number % 5, 'tag-' . $number % 7],
    ]);
    wp_insert_comment([
        'comment_post_ID' => $post,
        'comment_author' => 'Reader',
        'comment_content' => $text(20),
        'comment_date' => $date,
    ]);
}
wp_defer_term_counting(false);
