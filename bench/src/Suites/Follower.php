<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\FollowerBenchmark;
use Bench\Progress;

/** docs/internals/benchmarks.md explains the method. */
final class Follower extends Measurements
{
    private const LOADS = [
        'none' => [0, 'ROW'],
        '4 writers, row format' => [4, 'ROW'],
        '4 writers, statement format' => [4, 'STATEMENT'],
    ];

    public function run(): void
    {
        $benchmark = new FollowerBenchmark();
        $underLoad = [];
        foreach (self::LOADS as $name => [$writers, $format]) {
            Progress::show("Load: $name");
            $underLoad[$name] = $benchmark->underWriters($writers, $format, $this->lab->seconds(6));
        }

        Progress::show('One large transaction');
        $large = $benchmark->throughMillionRows();

        Progress::show('A slow DDL');
        $underLoad['1 writer, during a slow DDL'] = $benchmark->throughSlowDdl($this->lab->seconds(6));
        Progress::show('Making 500 schemas');
        $benchmark->addTenants(500);
        foreach (['first writes', 'later'] as $phase) {
            Progress::show("500 schemas, $phase");
            $underLoad["500 schemas, $phase"] = $benchmark->throughTenants($this->lab->seconds(12));
        }
        $this->report->table('Outside writes, beside a load of', $underLoad);
        $this->report->table('One transaction of', ['1,000,000 rows' => $large]);

        $growth = $large['after'] - $large['peak RSS kB before'];
        $this->report->atMost(50, 'p99 under the worst load, ms', max(array_column($underLoad, 'p99 ms')));
        $this->report->atMost(0, 'times it gave up and skipped ahead', $benchmark->gaps());
        $this->report->atMost(1024, 'growth of peak RSS through the large transaction, kB', $growth);
    }
}
