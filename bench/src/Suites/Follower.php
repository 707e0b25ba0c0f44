<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\FollowerBenchmark;
use Bench\Progress;

/** docs/follower.md explains the method. */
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
        $this->report->table('Outside writes, beside a load of', $underLoad);

        Progress::show('One large transaction');
        $large = $benchmark->throughMillionRows();
        $this->report->table('One transaction of', ['1,000,000 rows' => $large]);

        $growth = $large['after'] - $underLoad['none']['peak RSS kB'];
        $this->report->atMost(50, 'p99 under the worst load, ms', max(array_column($underLoad, 'p99 ms')));
        $this->report->atMost(0, 'times it gave up and skipped ahead', $benchmark->gaps());
        $this->report->atMost(1024, 'growth of peak RSS through it all, kB', $growth);
    }
}
