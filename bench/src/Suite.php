<?php

declare(strict_types=1);

namespace Bench;

/** The benchmarks by name, in the order of a full run. */
enum Suite: string
{
    case Pages = 'pages';
    case Peers = 'peers';
    case Reads = 'reads';
    case Worst = 'worst';
    case Orders = 'orders';
    case Tls = 'tls';
    case Memory = 'memory';
    case Server = 'server';
    case Follower = 'follower';
    case WordPress = 'wordpress';
    case Soak = 'soak';

    public function summary(): string
    {
        return match ($this) {
            self::Pages => "the shop's pages with the cache off and on",
            self::Peers => "a 30-query page against MariaDB's query cache, php-memcached and APCu",
            self::Reads => 'single hits against apcu_fetch, php-memcached and plain PDO',
            self::Worst => 'queries that never repeat, tables written constantly, and a write',
            self::Orders => 'a Zipf mix of pages in which 0 to 5% of requests place an order',
            self::Tls => 'a warm page with and without TLS to the cache servers',
            self::Memory => 'memory over 100,000 requests and 1,000,000 queries in one process',
            self::Server => 'selectcached against memcached',
            self::Follower => 'how soon readers see a write made outside PHP',
            self::WordPress => 'an unmodified WordPress',
            self::Soak => 'memory over 1,000,000 requests; runs only when named',
        };
    }

    /** These are programs of their own, bench/NAME.php, and take arguments. */
    public function isScript(): bool
    {
        return in_array($this, [self::Server, self::Follower, self::WordPress], true);
    }

    /** @param list<string> $arguments */
    public function run(Lab $lab, Report $report, array $arguments): void
    {
        $report->beginSuite($this);
        match ($this) {
            self::Pages => (new Suites\Pages($lab, $report))->run(),
            self::Peers => (new Suites\Peers($lab, $report))->run(),
            self::Reads => (new Suites\Reads($lab, $report))->run(),
            self::Worst => (new Suites\WorstCases($lab, $report))->run(),
            self::Orders => (new Suites\Orders($lab, $report))->run(),
            self::Tls => (new Suites\Tls($lab, $report))->run(),
            self::Memory => (new Suites\Memory($lab, $report))->run(100_000),
            self::Soak => (new Suites\Memory($lab, $report))->run(1_000_000),
            default => Suites\Script::run($this->value, [...$arguments, ...($lab->options->quick ? ['--quick'] : [])]),
        };
    }
}
