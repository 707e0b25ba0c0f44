<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Faults\Readings;
use Bench\Faults\Recovery;
use Bench\Faults\Site;
use Bench\Load;
use Bench\Progress;
use Bench\SelectCounter;
use Harness\Programs;
use Harness\Schema;
use Harness\ShopStack;

/** What faults cost, and what it costs to learn of writes. With --against, another build's figures stand beside. */
final class Faults extends Measurements
{
    public const PARTS = ['recovery', 'hung', 'tables', 'memo'];

    private const OURS = 'this build';
    private const NO_CACHE = 'no cache';
    private const WORKERS = 6;
    private const MEMO_READS = 700;

    private Schema $schema;

    /** @var array<string, string> folders by name */
    private array $builds;

    /** @param list<string> $parts */
    public function run(array $parts): void
    {
        $this->builds = array_filter([
            self::OURS => dirname(Programs::extension()),
            'the other' => $this->lab->options->otherBuild,
        ]);
        Progress::show('Starting the database');
        $options = ['--innodb-file-per-table=0', '--table-definition-cache=6000', '--table-open-cache=6000'];
        $this->schema = Schema::create(server: $this->lab->untilTidied(ShopStack::startDatabase(options: $options)));
        Site::fill($this->schema);
        foreach (array_unique($parts ?: self::PARTS) as $part) {
            match ($part) {
                'recovery' => $this->recovery(),
                'hung' => $this->hung(),
                'tables' => $this->tables(),
                'memo' => $this->memo(),
            };
        }
    }

    private function recovery(): void
    {
        $tables = [];
        foreach (Recovery::FAULTS as $fault) {
            foreach ($this->builds as $name => $build) {
                $site = new Site($this->schema, $build, self::WORKERS);
                $tables[$name] = ($tables[$name] ?? []) + (new Recovery($site))->measure($fault);
                $site->stop();
            }
        }
        foreach ($tables as $name => $rows) {
            $this->report->table("Rows that nobody writes, $name", $rows);
        }
        foreach ($tables[self::OURS] as $event => $row) {
            $this->report->atMost(2, "$event, seconds until " . Recovery::ENOUGH_HITS . '% hits', $row['back after s']);
        }
    }

    private function hung(): void
    {
        $measure = fn (?string $build): callable => fn (): array => $this->speedWhileHung($build);
        $measurements = array_map($measure, [self::NO_CACHE => null] + $this->builds);
        $rows = $this->lab->interleave('Both clock servers hang', 3, $measurements);
        foreach (array_keys($this->builds) as $name) {
            $rows[$name]['x no cache'] = $rows[$name]['pages/s'] / $rows[self::NO_CACHE]['pages/s'];
        }
        $this->report->table('Both clock servers hang, and one page in ten writes', $rows);
        $this->report->atLeast(0.9, 'hung clock servers, pages/s x no cache', $rows[self::OURS]['x no cache']);
    }

    /** @return array<string, float> after the first second */
    private function speedWhileHung(?string $build): array
    {
        $site = new Site($this->schema, $build, 4);
        $request = static fn (int $n): string => 'GET ' . ($n % 10 === 0 ? Site::busyWrite($n) : Site::quietRead($n));
        $login = array_combine(['SHOP_DSN', 'SHOP_USER', 'SHOP_PASSWORD'], $this->schema->login());
        $load = new Load($site->web->url, array_map($request, range(1, 1000)), new SelectCounter($login));
        $site->warm();
        foreach ($site->clockServers as $server) {
            $server->pause();
        }
        $load->run(1);
        $row = $load->run($this->lab->seconds(2));
        $site->stop();

        return $row;
    }

    private function tables(): void
    {
        $most = $this->lab->options->quick ? 500 : 5000;
        Progress::show("Creating $most tables");
        Readings::createTables($this->schema, $most);
        $rows = [];
        foreach ([5, $most] as $tables) {
            Progress::show("Reading $tables tables");
            foreach ($this->builds as $name => $build) {
                $rows["$tables tables, $name"] = Readings::measure($this->schema, $build, $tables);
            }
            // The margins are for what a worker asks about once a second.
            $ours = $rows["$tables tables, " . self::OURS];
            $this->report->atMost(1.05, "$tables tables, commands per page", $ours['commands']);
            $this->report->atMost(0.05, "$tables tables, database queries per page", $ours['database queries']);
        }
        $this->report->table('A warm page, for each clock server', $rows);
    }

    private function memo(): void
    {
        $measure = fn (string $build): callable => fn (): array => $this->renewal($build);
        $rows = $this->lab->interleave('A memo', 3, array_map($measure, $this->builds));
        $title = sprintf('A memo of %d reads, and %d writes to other rows', self::MEMO_READS, Site::BUSY_ROWS);
        $this->report->table($title, $rows);
        $this->report->atLeast(1, 'the memo outlives the writes', $rows[self::OURS]['outlived them']);
        $this->report->atMost(0.25, 'its renewal x no cache', $rows[self::OURS]['x no cache']);
    }

    /** @return array<string, int|float> the writes come from another host, so their notes have to be fetched */
    private function renewal(string $build): array
    {
        $site = new Site($this->schema, $build, 1);
        $plain = new Site($this->schema, null, 1);
        foreach ([$site, $plain] as $each) {
            $each->visit(Site::path('read', Site::LOCKED_ROW));
        }
        $memo = Site::path('memoize', 1, self::MEMO_READS);
        $first = $site->visit($memo);
        if ($site->visit($memo)['computed']) {
            throw new \RuntimeException("$build does not keep the memo");
        }
        Load::fetch($site->addHost(1)->url . Site::path('write', Site::FIRST_BUSY_ROW, Site::BUSY_ROWS));
        $renewed = $site->visit($memo);
        $uncached = $plain->visit(Site::path('read', 1, self::MEMO_READS));
        $site->stop();
        $plain->stop();

        return [
            'ms with no cache' => $uncached['ms'],
            'to compute and store' => $first['ms'],
            'after the writes' => $renewed['ms'],
            'x no cache' => $renewed['ms'] / $uncached['ms'],
            'outlived them' => (int) !$renewed['computed'],
        ];
    }
}
