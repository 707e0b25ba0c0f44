<?php

declare(strict_types=1);

namespace Bench\Applications;

use Harness\Schema;
use Harness\WebServer;
use Harness\WordPress as Blog;

/** A busy blog. Of 100 visits, two comment, two edit a post and one publishes; the rest read. */
final class WordPress implements Application
{
    public const LOGIN = "the author's login";

    private const EDITOR = 'editor';

    private readonly Blog $blog;
    private readonly Dice $dice;

    /** @var list<int> the newest first */
    private array $postIds;

    public function __construct(
        private readonly int $posts,
        private readonly bool $cachesPages = false,
    ) {
        $this->dice = new Dice();
    }

    public function install(Schema $schema): void
    {
        if (!Blog::isInstalled()) {
            throw new \RuntimeException('apt install php wordpress wordpress-theme-' . Blog::THEME);
        }
        $this->blog = Blog::install($schema, $this->posts);
        // The view counter writes on every page, which no page cache can keep.
        $plugins = $this->cachesPages ? 'wordpress-pages' : 'wordpress';
        $this->blog->addDropIn(__DIR__ . "/../../applications/$plugins/db.php");
        if ($this->cachesPages) {
            $this->blog->addPageCache(
                "const SELECTCACHE_EXPLAIN = true; define('WP_CACHE', get_cfg_var('bench.drop_in'));",
            );
        }
        $newest = $schema->sql("SELECT ID FROM wp_posts WHERE post_type = 'post' AND ID > 1 ORDER BY post_date DESC");
        $this->postIds = array_column($newest, 'ID');
    }

    public function serve(Schema $copy, array $ini): WebServer
    {
        return $this->blog->serve(false, $ini, ['BLOG_SCHEMA' => $copy->name]);
    }

    public function homePath(): string
    {
        return '/';
    }

    public function traffic(int $count): \Generator
    {
        yield $this->logIn(...);
        for ($number = 1; $number < $count; $number++) {
            $post = $this->postIds[$this->dice->rank(count($this->postIds)) - 1];
            $text = $this->dice->words(3) . " $number";
            $path = $this->pathToRead($post);
            yield match (true) {
                $number % 50 === 20 => static fn (Site $site) => self::comment($site, $post, $text),
                $number % 50 === 40 => static fn (Site $site) => self::edit($site, $post, $text),
                $number % 100 === 75 => static fn (Site $site) => self::publish($site, $number, $text),
                default => static fn (Site $site) => self::comparable($site->fetch($path, null, ["X-Visit: $number"])),
            };
        }
    }

    /** @return list<string> the lists of posts, and the newest posts */
    public function paths(): array
    {
        $posts = array_map(static fn (int|string $id): string => "/?p=$id", array_slice($this->postIds, 0, 60));

        return array_values(array_unique([...Blog::PAGES, ...$posts]));
    }

    /** @return array<string, list<callable(Site): ?string>> so many writes of each kind, to posts among paths() */
    public function writes(int $count): array
    {
        $writes = [self::LOGIN => array_fill(0, $count, $this->logIn(...))];
        foreach (range(1, $count) as $number) {
            $post = (int) $this->postIds[7 * $number];
            $text = $this->dice->words(3);
            $writes['a comment'][] = static fn (Site $site): string => self::comment($site, $post, "Re: $text");
            $writes['an edit'][] = static fn (Site $site): string => self::edit($site, $post, $text);
        }

        return $writes;
    }

    /** @return array<string, string> */
    public function loginForm(): array
    {
        return ['log' => 'admin', 'pwd' => $this->blog->password];
    }

    private function pathToRead(int $post): string
    {
        return match ($this->dice->between(1, 20)) {
            1, 2, 3, 4 => '/',
            5 => '/?paged=' . (1 + $this->dice->rank(4)),
            6, 7 => '/?cat=' . (1 + $this->dice->rank(3)),
            8 => '/?tag=tag-' . ($this->dice->rank(7) - 1),
            9 => '/?s=' . $this->dice->words(1),
            default => "/?p=$post",
        };
    }

    private function logIn(Site $site): ?string
    {
        $site->fetch('/wp-login.php', $this->loginForm(), visitor: self::EDITOR);

        return null;
    }

    private static function comment(Site $site, int $post, string $text): string
    {
        $form = ['comment_post_ID' => $post, 'author' => 'Reader', 'email' => 'reader@blog.invalid'];
        $site->fetch('/wp-comments-post.php', $form + ['comment' => $text]);

        return self::comparable($site->fetchShowing($text, "/?p=$post"));
    }

    /** As the block editor does: its screen locks the post, and it saves through the REST API. */
    private static function edit(Site $site, int $post, string $text): string
    {
        $site->fetch('/wp-admin/edit.php', visitor: self::EDITOR);
        $screen = $site->fetch("/wp-admin/post.php?post=$post&action=edit", visitor: self::EDITOR);
        self::save($site, $screen, "/wp/v2/posts/$post", ['title' => $text]);

        return self::comparable($site->fetchShowing($text, "/?p=$post"));
    }

    private static function publish(Site $site, int $number, string $text): string
    {
        $screen = $site->fetch('/wp-admin/post-new.php', visitor: self::EDITOR);
        preg_match("/id='post_ID' name='post_ID' value='(\\d+)'/", $screen, $draft);
        $date = gmdate('Y-m-d\TH:i:s', gmmktime(0, $number, 0, 1, 1, 2021));
        $fields = ['title' => $text, 'content' => $text, 'status' => 'publish', 'date' => $date, 'categories' => [2]];
        self::save($site, $screen, "/wp/v2/posts/$draft[1]", $fields);

        return self::comparable($site->fetchShowing($text, '/'));
    }

    /** @param array<string, mixed> $fields */
    private static function save(Site $site, string $screen, string $route, array $fields): void
    {
        preg_match('/createNonceMiddleware\( "(\w+)"/', $screen, $nonce);
        $site->fetch("/?rest_route=$route", $fields, ["X-WP-Nonce: $nonce[1]"], self::EDITOR);
    }

    private static function comparable(string $page): string
    {
        return preg_replace('~<time .*?</time>~s', '', $page);
    }
}
