<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Variant;

/** Work that no cache can help with. The reads are by primary key, beside which any overhead shows most. */
final class WorstCases extends Measurements
{
    private const CASES = [
        'neverRepeat' => 'Queries that never repeat',
        'writeConstantly' => 'A write before every 10 reads',
        'write' => 'A write',
    ];

    public function run(): void
    {
        foreach (self::CASES as $loop => $title) {
            $measurements = [];
            foreach ([Variant::NoCache, Variant::Database, Variant::Pdo] as $variant) {
                $measurements[$variant->value] = $this->lab->worker($variant)->measurement($loop);
            }
            $rows = $this->lab->interleave($title, 31, $measurements);
            foreach ([Variant::Database->value, Variant::Pdo->value] as $name) {
                $rows[$name]['x no cache'] = $rows[Variant::NoCache->value]['µs'] / $rows[$name]['µs'];
                if ($loop === 'write') {
                    $this->report->atMost(1, "$title, added waits of $name", $rows[$name]['waits']);
                } else {
                    $this->report->atLeast(0.85, "$title, $name x no cache", $rows[$name]['x no cache']);
                }
            }
            $this->report->table($title, $rows);
        }
    }
}
