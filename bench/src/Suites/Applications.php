<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Applications\Application;
use Bench\Applications\Doctrine;
use Bench\Applications\Eloquent;
use Bench\Applications\MediaWiki;
use Bench\Applications\Site;
use Bench\Applications\WordPress;
use Bench\Applications\Zabbix;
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
    public const WORDPRESS_PARTS = ['queries', 'drop-in', 'costs', 'instructions'];

    private const NO_CACHE = 'no cache';
    private const CACHED = 'selectcache';
    private const BY_TABLE = 'invalidation = tables';
    private const NO_REPLICAS = 'assume_no_replicas = 1';
    private const TRANSACTIONS = 'transactions = 1';
    private const INVALIDATIONS = [
        self::NO_CACHE => null,
        self::BY_TABLE => ['selectcache.invalidation' => 'tables'],
        self::NO_REPLICAS => ['selectcache.assume_no_replicas' => 1],
        self::CACHED => [],
    ];
    private const IN_TRANSACTIONS = [self::TRANSACTIONS => ['selectcache.transactions' => 1]];
    private const LINES_EXPLAINED = 15;

    /** @param list<string> $parts */
    public function wordPress(array $parts): void
    {
        foreach ($parts ?: array_diff(self::WORDPRESS_PARTS, ['instructions']) as $part) {
            $part === 'queries' ? $this->wordPressQueries() : (new PageCache($this->lab, $this->report))->run($part);
        }
    }

    private function wordPressQueries(): void
    {
        $blog = new WordPress($this->lab->options->quick ? 60 : 500);
        $sites = $this->serve($blog, self::INVALIDATIONS);
        $rows = $this->drive($blog, $sites, $this->lab->options->quick ? 250 : 1000);
        $this->finish('WordPress', $blog, $sites, $rows);
    }

    public function mediaWiki(): void
    {
        $wiki = new MediaWiki($this->lab->options->quick ? 20 : 100);
        $sites = $this->serve($wiki, [self::NO_CACHE => null, self::CACHED => []] + self::IN_TRANSACTIONS);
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
     * The ratio is of the database's own count, so it includes the SELECTs that the cache sends for itself. One
     * of those, which server this is, comes about once a second, and so weighs more on a slow machine.
     *
     * @param list<string> $parts
     */
    public function needless(array $parts): void
    {
        $quick = $this->lab->options->quick;
        $rows = [];
        foreach (array_unique($parts ?: Trips::PARTS) as $part) {
            [$application, $visits] = match ($part) {
                'wordpress' => [new WordPress($quick ? 60 : 500), 1000],
                'mediawiki' => [new MediaWiki($quick ? 20 : 100), 1000],
                'eloquent' => [new Eloquent(), 2000],
                'zabbix' => [new Zabbix(), 500],
                'doctrine' => [new Doctrine(), 2000],
            };
            $title = (new \ReflectionClass($application))->getShortName();
            [self::TRANSACTIONS => $site] = $this->serve($application, self::IN_TRANSACTIONS, traces: true);
            $send = fn () => $this->send($application, [$site], $quick ? intdiv($visits, 4) : $visits);
            $questions = $site->schema->server->questionsDuring($send);
            $trace = $site->trace();
            $rows[$title] = [
                'SELECTs' => $trace->asked,
                'a perfect cache sends' => $trace->perfect,
                'only for a lock' => $trace->locking,
                'needless misses' => $trace->needless(),
                "the cache's own" => $site->selects - $trace->sent,
                'of those, by the clock' => $questions,
                'the database got' => $site->selects,
                'x perfect' => $site->selects / $trace->perfect,
            ];
            $this->explain("$title: needless misses by reason", $trace->reasons());
            $this->explain("$title: needless misses by cause", $trace->causes());
            $this->explain("$title: the cache's own statements", $site->ownStatements());
            $this->report->atMost(1.15, "$title, x a perfect cache", $rows[$title]['x perfect']);
            $this->lab->tidy();
        }
        $this->report->table(self::TRANSACTIONS, $rows);
    }

    /**
     * @param array<string, ?array<string, scalar>> $variants the settings of each copy, or null for no extension
     * @return array<string, Site>
     */
    private function serve(Application $application, array $variants, bool $traces = false): array
    {
        Progress::show('Installing');
        $database = $this->lab->untilTidied(DatabaseServer::start());
        $servers = CacheServer::addresses($this->lab->cacheServers(2));
        $application->install($original = Schema::create(name: 'original', server: $database));
        $sites = [];
        foreach ($variants as $name => $ini) {
            $schema = $original->copy('site' . count($sites));
            // No entry expires and no cache server times out, so that a slow machine gives the same counts.
            $ini = $ini === null ? null : $this->lab->options->ini + $ini + [
                'selectcache.servers' => $servers,
                'selectcache.namespace' => $schema->name,
                'selectcache.ttl' => 3600,
                'selectcache.timeout_ms' => 5000,
            ];
            $sites[$name] = new Site($application, $schema, $ini, $traces);
            $this->lab->serving($sites[$name]->web);
        }

        return $sites;
    }

    /**
     * @param array<Site> $sites
     * @return \WeakMap<Site, int> the SELECTs of each in the first half
     */
    private function send(Application $application, array $sites, int $count): \WeakMap
    {
        $halfway = new \WeakMap();
        foreach ($application->traffic($count) as $number => $visit) {
            foreach ($number === intdiv($count, 2) ? $sites : [] as $site) {
                $halfway[$site] = $site->selects;
            }
            Progress::show(sprintf('Visits from %d of %d', $number - $number % 100, $count));
            Site::requireSamePages(array_map(static fn (Site $site) => $site->measure($visit), $sites), $number);
        }

        return $halfway;
    }

    /**
     * @param array<string, Site> $sites
     * @return array<string, array<string, int|float>>
     */
    private function drive(Application $application, array $sites, int $count): array
    {
        $halfway = $this->send($application, $sites, $count);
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
