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
use Bench\Trips\Host;
use Bench\Trips\Kind;
use Bench\Trips\Relay;
use Bench\Trips\Sequence;
use Harness\DatabaseServer;
use Harness\Programs;
use Harness\Schema;

/**
 * What a request of a real application waits for, with its servers behind a relay. Each variant is a copy of the
 * site with its own workers, schema and cache servers. Every visit goes to all in turn, and their pages must agree.
 */
final class Trips extends Measurements
{
    public const PARTS = ['wordpress', 'mediawiki', 'eloquent', 'zabbix', 'doctrine'];

    private const NO_CACHE = 'no cache';
    private const DEFAULTS = 'defaults';
    private const TRANSACTIONS = 'transactions = 1';
    private const SETTINGS = [self::DEFAULTS => [], self::TRANSACTIONS => ['selectcache.transactions' => 1]];

    /** Microseconds added to a trip. Trips are counted at the last. */
    private const NEAR = 0;
    private const FAR = 500;

    private const LINES_EXPLAINED = 25;

    private Relay $relay;

    /** @param list<string> $parts */
    public function run(array $parts): void
    {
        [$plain, $both] = [[self::DEFAULTS => 1], [self::DEFAULTS => 1, self::TRANSACTIONS => 1]];
        foreach (array_unique($parts ?: self::PARTS) as $part) {
            match ($part) {
                'wordpress' => $this->measure(new WordPress(60), 50, [self::DEFAULTS => 0.27]),
                'mediawiki' => $this->measure(new MediaWiki(20), 49, $both),
                'eloquent' => $this->measure(new Eloquent(), 200, $plain),
                'zabbix' => $this->measure(new Zabbix(), 50, [...$both, self::TRANSACTIONS => 0.65]),
                'doctrine' => $this->measure(new Doctrine(), 200, $plain),
            };
            $this->lab->tidy();
        }
    }

    /**
     * @param int $visits for each measurement; three times as many warm the cache first
     * @param array<string, int|float> $targets by setting, the most trips as a multiple of no cache
     */
    private function measure(Application $application, int $visits, array $targets): void
    {
        $title = (new \ReflectionClass($application))->getShortName();
        Progress::show("$title: installing");
        $hosts = $this->serve($application, array_keys($targets));
        $visits = $this->lab->options->visits ?? $visits;
        $traffic = $application->traffic(PHP_INT_MAX);
        $warm = static fn (Host $host, callable $visit) => $host->warm($visit);
        self::drive("$title: warming", $hosts, $traffic, 3 * $visits, $warm);

        $bytes = static fn (): array => array_map(static fn (Host $host): int => $host->takeBytes(), $hosts);
        $bytes();
        $count = static fn (Host $host, callable $visit) => $host->count($visit, self::FAR);
        self::drive("$title: counting trips", $hosts, $traffic, $visits, $count);
        $sequences = array_map(static fn (Host $host): array => $host->sequences, $hosts);
        $reads = array_replace(...array_map(static fn (Sequence $one) => $one->reads(), $sequences[self::NO_CACHE]));
        $rows = self::tripRows($sequences, $reads, $bytes());
        if (!$this->lab->options->quick) {
            $rows += $this->timeRows($title, $hosts, $traffic, $visits);
        }

        $this->report->table(sprintf('%s, mean of %d requests', $title, count($sequences[self::NO_CACHE])), $rows);
        foreach ($sequences as $name => $ofHost) {
            $this->explain("$title, $name", $ofHost, $reads);
        }
        foreach ($targets as $name => $target) {
            foreach (preg_grep('/x no cache$/', array_keys($rows)) as $figure) {
                $most = str_starts_with($figure, 'trips') ? $target : 1;
                $this->report->atMost($most, "$title, $name, $figure", $rows[$figure][$name]);
            }
        }
    }

    /**
     * @param list<string> $settings
     * @return array<string, Host>
     */
    private function serve(Application $application, array $settings): array
    {
        $builds = ['' => dirname(Programs::extension())] + array_filter(['other, ' => $this->lab->options->otherBuild]);
        $variants = [self::NO_CACHE => [null, []]];
        foreach ($builds as $prefix => $folder) {
            foreach ($settings as $name) {
                // Another build may lack a setting, and would then cache nothing.
                $ini = ($prefix === '' ? $this->lab->options->ini : []) + self::SETTINGS[$name];
                $ini['extension'] = "$folder/selectcache.so";
                $variants[$prefix . $name] = [$ini, $this->lab->cacheServers(2, "$folder/selectcached")];
            }
        }
        $database = $this->lab->untilTidied(DatabaseServer::start());
        $ports = array_column([$database, ...array_merge(...array_column($variants, 1))], 'port');
        $relay = $this->relay = $this->lab->untilTidied(new Relay($ports));
        $relayed = DatabaseServer::at($relay->ports[$database->port], $database->folder);
        $application->install($original = Schema::create(name: 'original', server: $relayed));

        $hosts = [];
        foreach ($variants as $name => [$ini, $servers]) {
            $addresses = array_map(static fn ($server): string => "127.0.0.1:{$relay->ports[$server->port]}", $servers);
            $site = new Site($application, $original->copy('site' . count($hosts)), $ini === null ? null : $ini + [
                'selectcache.servers' => implode(',', $addresses),
                'selectcache.log' => '',
                // A reply is held while PHP works, and a loaded machine is no failure of a server.
                'selectcache.timeout_ms' => 5000,
            ]);
            $this->lab->serving($site->web);
            $hosts[$name] = new Host($site, $relay, $servers);
        }

        return $hosts;
    }

    /**
     * @param array<string, Host> $hosts
     * @param \Iterator<int, callable(Site): ?string> $traffic
     * @param callable(Host, callable): ?string $send
     */
    private static function drive(string $step, array $hosts, \Iterator $traffic, int $visits, callable $send): void
    {
        for ($number = 1; $number <= $visits; $number++, $traffic->next()) {
            Progress::show($step, "visit $number of $visits");
            $visit = $traffic->current();
            Site::requireSamePages(array_map(static fn (Host $host) => $send($host, $visit), $hosts), $traffic->key());
            // None is always first.
            $hosts = array_slice($hosts, 1) + $hosts;
        }
    }

    /**
     * @param array<string, list<Sequence>> $sequences
     * @param array<string, true> $reads the application's own
     * @param array<string, int> $bytes
     * @return array<string, array<string, int|float>>
     */
    private static function tripRows(array $sequences, array $reads, array $bytes): array
    {
        $rows = [];
        $kilobytes = [];
        foreach ($sequences as $name => $ofHost) {
            $kinds = array_column(array_column(self::tripsOf($ofHost, $reads), 0), 'value');
            $counts = array_count_values($kinds);
            foreach (array_column(Kind::cases(), 'value') as $kind) {
                $rows[$kind][$name] = ($counts[$kind] ?? 0) / count($ofHost);
            }
            $rows['trips'][$name] = count($kinds) / count($ofHost);
            $kilobytes[$name] = $bytes[$name] / 1024 / count($ofHost);
        }

        return $rows + self::withRatio('trips', $rows['trips']) + ['KB to and from cache servers' => $kilobytes];
    }

    /**
     * @param array<string, Host> $hosts
     * @param \Iterator<int, callable(Site): ?string> $traffic
     * @return array<string, array<string, int|float>>
     */
    private function timeRows(string $title, array $hosts, \Iterator $traffic, int $visits): array
    {
        $rows = [];
        foreach ([self::FAR, self::NEAR] as $added) {
            $distance = 'at ' . $added / 1000 . ' ms';
            $time = static fn (Host $host, callable $visit) => $host->time($visit, $added);
            self::drive("$title: timing $distance", $hosts, $traffic, $visits, $time);
            $milliseconds = array_map(static fn (Host $host): float => $host->pageMilliseconds($added), $hosts);
            $rows += self::withRatio("page ms $distance", $milliseconds);
            $bareTrip = $this->relay->measureTrip(array_key_last($this->relay->ports), $added);
            $rows["a bare trip's ms $distance"] = [self::NO_CACHE => $bareTrip];
        }
        $cpu = array_map(static fn (Host $host): float => $host->cpuMilliseconds(), $hosts);

        return $rows + self::withRatio("PHP's CPU ms", $cpu);
    }

    /**
     * @param list<Sequence> $sequences
     * @param array<string, true> $reads
     */
    private function explain(string $title, array $sequences, array $reads): void
    {
        if ($this->lab->options->explain) {
            $describe = static fn (array $trip): string => "({$trip[0]->value}) $trip[1]";
            $counts = array_count_values(array_map($describe, self::tripsOf($sequences, $reads)));
            arsort($counts);
            $this->report->ranking("$title: the commonest trips", array_slice($counts, 0, self::LINES_EXPLAINED));
        }
        $text = $this->lab->options->shownPath;
        if ($text !== null) {
            $matches = array_filter($sequences, static fn (Sequence $one): bool => str_contains($one->path, $text));
            $last = end($matches);
            $this->report->text($last ? "$title: $last->path\n{$last->text($reads)}" : "$title: no path has $text\n");
        }
    }

    /**
     * @param list<Sequence> $sequences
     * @param array<string, true> $reads
     * @return list<array{Kind, string}>
     */
    private static function tripsOf(array $sequences, array $reads): array
    {
        return array_merge(...array_map(static fn (Sequence $one): array => $one->trips($reads), $sequences));
    }

    /**
     * @param array<string, int|float> $values by variant
     * @return array<string, array<string, int|float>>
     */
    private static function withRatio(string $figure, array $values): array
    {
        $ratios = array_map(static fn (int|float $value): int|float => $value / $values[self::NO_CACHE], $values);

        return [$figure => $values, "$figure, x no cache" => array_slice($ratios, 1)];
    }
}
