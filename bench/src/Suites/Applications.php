<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Applications\Application;
use Bench\Applications\Eloquent;
use Bench\Applications\MediaWiki;
use Bench\Applications\Site;
use Bench\Applications\Trace;
use Bench\Applications\WordPress;
use Bench\Progress;
use Harness\CacheServer;
use Harness\DatabaseServer;
use Harness\Schema;

/**
 * Unmodified applications under mixed traffic, from a cold cache. Each variant is a copy of the site with its own
 * schema. Every request goes to all of them in turn, and their pages must be the same.
 */
final class Applications extends Measurements
{
    public const WORDPRESS_PARTS = ['queries', 'drop-in'];

    private const NO_CACHE = 'no cache';
    private const CACHED = 'selectcache';
    private const BY_TABLE = 'invalidation = tables';
    private const NO_REPLICAS = 'assume_no_replicas = 1';
    private const TRANSACTIONS = 'transactions = 1';
    private const INVALIDATIONS = [
        self::BY_TABLE => ['selectcache.invalidation' => 'tables'],
        self::NO_REPLICAS => ['selectcache.assume_no_replicas' => 1],
        self::CACHED => [],
    ];
    private const LINES_EXPLAINED = 15;

    /** @param list<string> $parts */
    public function wordPress(array $parts): void
    {
        foreach ($parts ?: self::WORDPRESS_PARTS as $part) {
            $part === 'queries' ? $this->wordPressQueries() : (new PageCache($this->lab, $this->report))->run();
        }
    }

    private function wordPressQueries(): void
    {
        $blog = new WordPress($this->lab->options->quick ? 60 : 500);
        $sites = $this->serve($blog, self::INVALIDATIONS);
        $rows = $this->drive($blog, $sites, $this->lab->options->quick ? 250 : 1000);
        $traces = array_map(static fn (Site $site): Trace => new Trace($blog->traceOf($site)), $sites);
        $this->finish('WordPress', $blog, $sites, $rows);
        $this->report->table('SELECTs through $wpdb', array_map(static fn (Trace $trace) => $trace->row(), $traces));

        $this->explain('Needless misses', $traces[self::CACHED]->needlessByShape);
        foreach ([self::CACHED, self::NO_REPLICAS] as $name) {
            $gone = 1 - $traces[$name]->needless / $traces[self::BY_TABLE]->needless;
            $this->report->atLeast(90, "$name, needless misses gone, %", 100 * $gone);
            $this->report->atMost(1.15, "$name, x a perfect cache", $traces[$name]->sent / $traces[$name]->perfect);
        }
    }

    public function mediaWiki(): void
    {
        $wiki = new MediaWiki($this->lab->options->quick ? 20 : 100);
        $sites = $this->serve($wiki, [self::CACHED => [], self::TRANSACTIONS => ['selectcache.transactions' => 1]]);
        $rows = $this->drive($wiki, $sites, $this->lab->options->quick ? 200 : 1000);
        $this->finish('MediaWiki', $wiki, $sites, $rows);
        $this->report->atLeast(75, 'SELECTs saved, %', $rows[self::TRANSACTIONS]['saved %']);
    }

    public function eloquent(): void
    {
        $forum = new Eloquent();
        $sites = $this->serve($forum, self::INVALIDATIONS);
        $rows = $this->drive($forum, $sites, $this->lab->options->quick ? 500 : 2000);
        $this->finish('Eloquent', $forum, $sites, $rows);
    }

    /**
     * @param array<string, array<string, scalar>> $variants the settings of each cached copy
     * @return array<string, Site>
     */
    private function serve(Application $application, array $variants): array
    {
        Progress::show('Installing');
        $database = $this->lab->untilTidied(DatabaseServer::start());
        $servers = CacheServer::addresses($this->lab->cacheServers(2));
        $application->install($original = Schema::create(name: 'original', server: $database));
        $sites = [];
        foreach ([self::NO_CACHE => null] + $variants as $name => $ini) {
            $schema = $original->copy('site' . count($sites));
            // No entry expires and no cache server times out, so that a slow machine gives the same counts.
            $ini = $ini === null ? null : $this->lab->options->ini + $ini + [
                'selectcache.servers' => $servers,
                'selectcache.namespace' => $schema->name,
                'selectcache.ttl' => 3600,
                'selectcache.timeout_ms' => 5000,
            ];
            $sites[$name] = new Site($application, $schema, $ini);
            $this->lab->serving($sites[$name]->web);
        }

        return $sites;
    }

    /**
     * @param array<string, Site> $sites
     * @return array<string, array<string, int|float>>
     */
    private function drive(Application $application, array $sites, int $count): array
    {
        $halfway = new \WeakMap();
        foreach ($application->traffic($count) as $number => $visit) {
            foreach ($number === intdiv($count, 2) ? $sites : [] as $site) {
                $halfway[$site] = $site->selects;
            }
            Progress::show(sprintf('Visits from %d of %d', $number - $number % 100, $count));
            Site::requireSamePages(array_map(static fn (Site $site) => $site->measure($visit), $sites), $number);
        }

        $uncached = $sites[self::NO_CACHE];
        $later = static fn (Site $site): int => $site->selects - $halfway[$site];

        return array_map(static fn (Site $site): array => [
            'requests' => $site->requests,
            'SELECTs' => $site->selects,
            'saved %' => 100 * (1 - $site->selects / $uncached->selects),
            'in the second half' => 100 * (1 - $later($site) / $later($uncached)),
            "the cache's own statements" => array_sum($site->ownStatements()),
            'ms/request' => $site->nanoseconds / 1e6 / $site->requests,
        ], $sites);
    }

    /**
     * @param array<string, Site> $sites
     * @param array<string, array<string, int|float>> $rows
     */
    private function finish(string $title, Application $application, array $sites, array $rows): void
    {
        [$sent, $own] = [end($sites)->statementsSent(), end($sites)->ownStatements()];
        $saved = $rows[self::NO_CACHE]['SELECTs'] - array_sum($sent);
        foreach ($sites as $name => $site) {
            $rows[$name]['SELECTs of a warm page'] = $site->selectsWhenWarm($application->homePath());
        }
        $this->report->table($title, $rows);
        $this->explain('Sent to the database', $sent);
        $this->explain("The cache's own statements", $own);
        $this->report->atMost(2, "the cache's own statements, % of those saved", 100 * array_sum($own) / $saved);
    }

    /** @param array<string, int> $counts by statement */
    private function explain(string $title, array $counts): void
    {
        arsort($counts);
        if ($this->lab->options->explain) {
            $this->report->ranking($title, array_slice($counts, 0, self::LINES_EXPLAINED));
        }
    }
}
