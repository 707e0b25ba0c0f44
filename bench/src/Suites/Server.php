<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Server\Capacity;
use Bench\Server\Figures;
use Bench\Server\Misses;
use Bench\Server\SizeShift;
use Bench\Server\Speed;

/** selectcached against stock memcached. docs/internals/benchmarks.md describes the method. */
final class Server extends Measurements
{
    public const PARTS = ['capacity', 'misses', 'shift', 'speed'];

    /** @param list<string> $names of the parts; none means all */
    public function run(array $names): void
    {
        $options = $this->lab->options;
        ini_set('memory_limit', '1G');
        foreach ($names ?: self::PARTS as $name) {
            $part = match ($name) {
                'capacity' => new Capacity(),
                'misses' => new Misses($options->quick, $options->trace),
                'shift' => new SizeShift($options->quick),
                'speed' => new Speed($options->quick),
            };
            $part->run($figures = new Figures($this->report));
            $this->report->table(ucfirst($name), $figures->rows);
        }
    }
}
