<?php

namespace Tests;

require __DIR__ . '/../ext/fixture.inc';

use Harness\{CacheServer, Response, Schema, Time, WebServer, WordPress};

/**
 * A blog with the drop-in. Each of a plugin's $pages is a function that prints the page "/?it=NAME" in place of the
 * theme. A POST of "run" evaluates code in a loaded WordPress.
 */
final class CachedBlog
{
    public readonly Schema $schema;
    public readonly WordPress $files;
    public readonly WebServer $web;

    public function __construct(string $pages, string $configuration = '', string $plugin = '')
    {
        Time::control();
        CacheServer::cluster(2);
        $this->files = WordPress::install($this->schema = Schema::create(), posts: 3);
        $this->files->addPageCache("const SELECTCACHE_EXPLAIN = true; $configuration");
        file_put_contents($this->files->content() . '/db.php', <<<PHP
            <?php
            add_filter('template_include', function (\$template) {
                if (!isset(\$_GET['it'])) {
                    return \$template;
                }
                [$pages][\$_GET['it']]();
            });
            \$code = \$_POST['run'] ?? null;
            add_action('wp_loaded', fn () => \$code && [eval(\$code), exit('done')], 0);
            $plugin
            PHP);
        $this->web = $this->files->serve(cached: true, ini: ['selectcache.pages' => 1]);
        // A first view writes options of its own.
        $this->get('/');
    }

    public function get(string $path, string ...$headers): Response
    {
        return WordPress::visit($this->web, $path, null, $headers);
    }

    public function run(string $code): void
    {
        $response = WordPress::visit($this->web, '/', ['run' => "$code;"]);
        expect('done', substr($response->body, -200), $code);
    }

    /** Returns a hit, for which the database saw no connection. */
    public function warm(string $path, string ...$headers): Response
    {
        Time::passRepeats();
        $miss = $this->get($path, ...$headers)->header('X-SelectCache');
        $connections = $this->schema->server->connectionsDuring(function () use ($path, $headers, &$hit) {
            $hit = $this->get($path, ...$headers);
        });
        expect(['hit', 0], [$hit->header('X-SelectCache'), $connections], "$path after $miss");

        return $hit;
    }

    /** Such as "hit: Hello". */
    public function see(string $path, string ...$headers): string
    {
        $response = $this->get($path, ...$headers);

        return (isHit($response) ? 'hit' : 'rendered') . ": $response->body";
    }
}

function isHit(Response $response): bool
{
    return $response->header('X-SelectCache') === 'hit';
}
