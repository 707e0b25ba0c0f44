<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Applications\Site;
use Bench\Applications\WordPress;
use Bench\Progress;
use Harness\CacheServer;
use Harness\DatabaseServer;
use Harness\Schema;

/** WordPress behind the page cache, against the same blog without selectcache. */
final class PageCache extends Measurements
{
    private const WRITES = 2;

    /** A write's note is repeated after six seconds. */
    private const SECONDS_TO_SETTLE = 7;

    private Site $plain;
    private Site $cached;

    public function run(): void
    {
        Progress::show('Installing');
        $blog = new WordPress($this->lab->options->quick ? 60 : 200, cachesPages: true);
        $blog->install($schema = Schema::create(server: $this->lab->untilTidied(DatabaseServer::start())));
        $this->plain = new Site($blog, $schema, null);
        $this->cached = new Site($blog, $schema, [
            'selectcache.servers' => CacheServer::addresses($servers = $this->lab->cacheServers(2)),
            'selectcache.ttl' => 3600,
            'selectcache.timeout_ms' => 5000,
            'selectcache.log' => '',
        ]);
        foreach ([$this->plain, $this->cached] as $site) {
            $this->lab->untilTidied($site->web->fpm);
            $this->lab->untilTidied($site->web);
        }

        // The first of each kind of write also leaves options that every page loads.
        $writes = $blog->writes(self::WRITES + 1);
        array_map(fn (array $ofOneKind) => $ofOneKind[0]($this->cached), $writes);
        // WordPress 6.1 rewrites a transient that all pages read once a minute. That is not the writes' doing.
        $schema->sql("UPDATE wp_options SET option_value = 4000000000 WHERE option_name LIKE '%transient_timeout%'");
        array_map(static fn (CacheServer $server): string => $server->command('flush_all'), $servers);
        $pages = $this->settle($blog->paths());
        $this->timeWarmPage();
        $rows = [];
        foreach ($writes as $kind => $ofOneKind) {
            $rows[$kind] = ['pages that changed' => 0, 'others' => 0, 'others still hits' => 0];
            foreach (array_slice($ofOneKind, 1, $kind === WordPress::LOGIN ? 1 : null) as $write) {
                $pages = $this->countSurvivors($write, $pages, $rows[$kind]);
            }
        }
        $this->report->table(count($pages) . ' pages, counted after each write', $rows);
        // A login rewrites a row of the author's, which every page reads. It is shown, but has no target.
        unset($rows[WordPress::LOGIN]);
        foreach ($rows as $kind => $row) {
            $share = $row['others still hits'] / $row['others'];
            $this->report->atLeast(80, "other pages that outlive $kind, %", 100 * $share);
        }
    }

    /**
     * @param list<string> $paths
     * @return array<string, string> each page, by its path
     */
    private function settle(array $paths): array
    {
        array_map($this->cached->fetch(...), $paths);
        sleep(self::SECONDS_TO_SETTLE);

        return array_combine($paths, array_map($this->cached->fetch(...), $paths));
    }

    private function timeWarmPage(): void
    {
        $time = static fn (Site $site, int $count): callable => static function () use ($site, $count): array {
            $before = $site->nanoseconds;
            array_map(static fn (): string => $site->fetch('/'), range(1, $count));

            return ['ms/page' => ($site->nanoseconds - $before) / 1e6 / $count];
        };
        $measurements = ['no cache' => $time($this->plain, 5), 'page cache' => $time($this->cached, 200)];
        $rows = $this->lab->interleave('Page cache', 9, $measurements, quickRounds: 3);
        $this->report->table("WordPress's warm home page", $rows);
        $gain = $rows['no cache']['ms/page'] / $rows['page cache']['ms/page'];
        $this->report->atLeast(30, 'page cache, x no cache', $gain);
    }

    /**
     * A page counts as a hit only if it outlives the repeat of the write's notes too.
     *
     * @param callable(Site): mixed $write
     * @param array<string, string> $pages
     * @param array<string, int> $counts
     * @return array<string, string> the pages afterwards
     */
    private function countSurvivors(callable $write, array $pages, array &$counts): array
    {
        $write($this->cached);
        $missed = [];
        $now = [];
        foreach (array_keys($pages) as $path) {
            $now[$path] = $this->cached->fetch($path);
            $missed[$path] = $this->cached->latest->header('X-SelectCache') !== 'hit';
            if ($now[$path] !== $this->plain->fetch($path)) {
                throw new \RuntimeException("The page cache serves an old $path");
            }
        }
        sleep(self::SECONDS_TO_SETTLE);
        foreach ($pages as $path => $before) {
            $this->cached->fetch($path);
            $isHit = !$missed[$path] && $this->cached->latest->header('X-SelectCache') === 'hit';
            $counts[$now[$path] === $before ? 'others' : 'pages that changed']++;
            $counts['others still hits'] += (int) $isHit;
        }

        return $now;
    }
}
