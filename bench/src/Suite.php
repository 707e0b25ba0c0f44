<?php

declare(strict_types=1);

namespace Bench;

/** The benchmarks by name, in the order of a full run. */
enum Suite: string
{
    case Pages = 'pages';
    case Peers = 'peers';
    case Reads = 'reads';
    case Worker = 'worker';
    case Worst = 'worst';
    case Orders = 'orders';
    case Crowd = 'crowd';
    case Faults = 'faults';
    case Tls = 'tls';
    case Memory = 'memory';
    case WordPress = 'wordpress';
    case MediaWiki = 'mediawiki';
    case Eloquent = 'eloquent';
    case Needless = 'needless';
    case Trips = 'trips';
    case Server = 'server';
    case Follower = 'follower';
    case Soak = 'soak';
    case Builds = 'builds';

    public function summary(): string
    {
        return match ($this) {
            self::Pages => "the shop's pages with the cache off and on",
            self::Peers => "a 30-query page against MariaDB's query cache, php-memcached and APCu",
            self::Reads => 'single hits against apcu_fetch, php-memcached and plain PDO',
            self::Worker => 'a 30-query request in a long-lived worker, and its memory over 1,000,000 requests',
            self::Worst => 'queries that never repeat, and reads between writes',
            self::Orders => 'a Zipf mix of pages in which 0 to 5% of requests place an order',
            self::Crowd => 'pools of 40 to 200 workers: their memory, 500 tenants, and a table that is busy',
            self::Faults => 'hits after faults, speed with hung clock servers, and the cost of learning of writes',
            self::Tls => 'a warm page with and without TLS to the cache servers',
            self::Memory => 'memory over 100,000 requests and 1,000,000 queries in one process',
            self::WordPress => 'WordPress with editors, comments, transients and a view counter; its page cache',
            self::MediaWiki => 'MediaWiki with one edit in 50 requests',
            self::Eloquent => 'Eloquent with database sessions and touch()',
            self::Needless => 'the SELECTs of five applications against a perfect cache, and why they are more',
            self::Trips => 'round trips, bytes, CPU and page time of real applications, near and far',
            self::Server => 'selectcached against memcached',
            self::Follower => 'how soon readers see a write made outside PHP',
            self::Soak => 'memory over 1,000,000 requests; runs only when named',
            self::Builds => 'the warm page against the build that --against names',
        };
    }

    /** @return list<string> the words that may follow its name, to run only those parts */
    public function parts(): array
    {
        return match ($this) {
            self::Orders => Suites\Orders::PARTS,
            self::Faults => Suites\Faults::PARTS,
            self::Crowd => Suites\Crowd::PARTS,
            self::Trips, self::Needless => Suites\Trips::PARTS,
            self::Server => Suites\Server::PARTS,
            self::WordPress => Suites\Applications::WORDPRESS_PARTS,
            default => [],
        };
    }

    /** @param list<string> $parts */
    public function run(Lab $lab, Report $report, array $parts): void
    {
        $report->beginSuite($this);
        match ($this) {
            self::Pages => (new Suites\Pages($lab, $report))->run(),
            self::Peers => (new Suites\Peers($lab, $report))->run(),
            self::Reads => (new Suites\Reads($lab, $report))->run(),
            self::Worker => (new Suites\WorkerLoop($lab, $report))->run(),
            self::Worst => (new Suites\WorstCases($lab, $report))->run(),
            self::Orders => (new Suites\Orders($lab, $report))->run($parts),
            self::Crowd => (new Suites\Crowd($lab, $report))->run($parts),
            self::Faults => (new Suites\Faults($lab, $report))->run($parts),
            self::Tls => (new Suites\Tls($lab, $report))->run(),
            self::Memory => (new Suites\Memory($lab, $report))->run(100_000),
            self::WordPress => (new Suites\Applications($lab, $report))->wordPress($parts),
            self::MediaWiki => (new Suites\Applications($lab, $report))->mediaWiki(),
            self::Eloquent => (new Suites\Applications($lab, $report))->eloquent(),
            self::Needless => (new Suites\Applications($lab, $report))->needless($parts),
            self::Trips => (new Suites\Trips($lab, $report))->run($parts),
            self::Server => (new Suites\Server($lab, $report))->run($parts),
            self::Follower => (new Suites\Follower($lab, $report))->run(),
            self::Soak => (new Suites\Memory($lab, $report))->run(1_000_000),
            self::Builds => (new Suites\Builds($lab, $report))->run(),
        };
    }
}
