<?php

declare(strict_types=1);

namespace Bench\Server;

use Bench\Progress;
use Bench\Report;

/** Collects the rows of one part: each of selectcached's figures beside memcached's. */
final class Figures
{
    /** @var array<string, array<string, int|float|string>> */
    public array $rows = [];

    public function __construct(public readonly Report $report)
    {
    }

    /**
     * @param array{selectcached: float|int, memcached: float|int} $pair
     * @param ?float $atLeast and $atMost bound the ratio of the two
     */
    public function compare(string $measure, array $pair, ?float $atLeast = null, ?float $atMost = null): void
    {
        Progress::show($measure);
        $ratio = $pair['selectcached'] / $pair['memcached'];
        $this->rows[$measure] = $pair + ['ratio' => $ratio];
        if ($atLeast !== null) {
            $this->report->atLeast($atLeast, "$measure, x memcached", $ratio);
        }
        if ($atMost !== null) {
            $this->report->atMost($atMost, "$measure, x memcached", $ratio);
        }
    }
}
