<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Variant;

/** Work that is hard for a cache. The reads are by primary key, beside which any overhead shows most. */
final class WorstCases extends Measurements
{
    /** Each loop's title, and its least speed as a multiple of no cache. */
    private const CASES = [
        'neverRepeat' => ['Queries that never repeat', 0.95],
        'writeOtherRow' => ['A write before every 10 reads of other rows', 2],
        'writeSameRows' => ['A write before every 10 reads of the same rows', 0.85],
        'write' => ['A write', 0.6],
    ];

    public function run(): void
    {
        foreach (self::CASES as $loop => [$title, $target]) {
            $measurements = [];
            foreach ([Variant::NoCache, Variant::Database, Variant::Pdo] as $variant) {
                $measurements[$variant->value] = $this->lab->worker($variant, self::AS_IN_FPM)->measurement($loop);
            }
            $rows = $this->lab->interleave($title, 31, $measurements, quickRounds: 5);
            foreach ([Variant::Database->value, Variant::Pdo->value] as $name) {
                $rows[$name]['x no cache'] = $rows[Variant::NoCache->value]['µs'] / $rows[$name]['µs'];
                $this->report->atLeast($target, "$title, $name x no cache", $rows[$name]['x no cache']);
                if ($loop === 'write') {
                    $this->report->atMost(1, "$title, added waits of $name", $rows[$name]['waits']);
                }
            }
            $this->report->table($title, $rows);
        }
    }
}
