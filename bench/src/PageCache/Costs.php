<?php

declare(strict_types=1);

namespace Bench\PageCache;

use Bench\Applications\Site;
use Bench\Lab;
use Bench\Progress;
use Bench\Report;
use Bench\Usage;
use Harness\Programs;
use Harness\Scratch;
use Harness\Wait;

/** What a hit saves a post's page, and what it costs a render to note its inputs and to store it. */
final class Costs
{
    public const PLAIN = 'no extension';
    public const QUERIES = 'pages = 0';
    public const NOTED = 'pages = 1, with no drop-in';
    public const STORED = 'a miss that is stored';

    private const HIT = 'a hit';
    private const PATH = '/?p=40';

    private int $addresses = 0;

    /** @param array<string, Site> $sites one for each of the public constants */
    public function __construct(
        private readonly Lab $lab,
        private readonly Report $report,
        private readonly array $sites,
    ) {
    }

    public function time(): void
    {
        $measurements = [];
        foreach ($this->sites as $name => $site) {
            array_map(fn () => $this->render($site), range(1, 3));
            $measurements[$name] = fn (): array => self::measure($site, 1, fn () => $this->render($site));
        }
        $stored = $this->sites[self::STORED];
        $measurements[self::HIT] = function () use ($stored): array {
            $path = $this->render($stored);
            $figures = self::measure($stored, 100, static fn () => $stored->fetch($path));
            $this->requireStored($path);

            return $figures;
        };
        $rows = $this->lab->interleave('Costs', 151, $measurements, quickRounds: 11);
        $this->report->table("A post's page", $rows);
        $this->report->atLeast(100, 'a hit, x no extension', $rows[self::PLAIN]['ms'] / $rows[self::HIT]['ms']);
        $this->judge('CPU', array_map(static fn (array $row): float => $row["PHP's CPU ms"], $rows));
    }

    /** For a machine whose times are too noisy to show 1%. It leaves out the kernel's work. */
    public function countInstructions(): void
    {
        $counts = [];
        foreach (array_diff_key($this->sites, [self::PLAIN => null]) as $name => $site) {
            Progress::show('Counting instructions', $name);
            $this->render($site); // It fills opcache's files, since compiling under valgrind takes minutes.
            $folder = Scratch::folder();
            $site->web->fpm->restartUnder([
                Programs::installed('valgrind'), '--tool=callgrind', "--callgrind-out-file=$folder/%p",
                '--dump-after=php_request_shutdown',
            ]);
            $paths = array_map(fn () => $this->render($site), range(1, 4));
            $name === self::STORED && $this->requireStored(end($paths));
            [$worker] = $site->web->fpm->workerPids();
            $counts[$name] = min(array_map(static fn (int $dump) => self::total("$folder/$worker.$dump"), [2, 3, 4]));
            $site->web->fpm->stop();
        }
        $this->report->table("A post's page", array_map(static fn (int $count) => ['instructions' => $count], $counts));
        $this->judge('instructions', $counts);
    }

    private function requireStored(string $path): void
    {
        $this->sites[self::STORED]->fetch($path);
        $outcome = $this->sites[self::STORED]->latest->header('X-SelectCache');
        $outcome === 'hit' || throw new \RuntimeException("A page that should be stored gave \"$outcome\"");
    }

    private static function total(string $file): int
    {
        $lines = static fn (): array => preg_grep('/^totals: \d+\n/', @file($file) ?: []);
        Wait::until($lines, "callgrind's count");

        return (int) substr(current($lines()), strlen('totals: '));
    }

    /** @return string an address that is new, so that a page cache has to store it */
    private function render(Site $site): string
    {
        $site->fetch($path = self::PATH . '&n=' . ++$this->addresses);

        return $path;
    }

    /** @return array<string, float> */
    private static function measure(Site $site, int $count, callable $request): array
    {
        $workers = $site->web->fpm->workerPids();
        [$time, $cpu] = [$site->nanoseconds, Usage::cpuNanoseconds($workers)];
        array_map($request, range(1, $count));
        usleep(2000); // A page is stored after it is sent.

        return [
            'ms' => ($site->nanoseconds - $time) / 1e6 / $count,
            "PHP's CPU ms" => (Usage::cpuNanoseconds($workers) - $cpu) / 1e6 / $count,
        ];
    }

    /** @param array<string, int|float> $costs */
    private function judge(string $unit, array $costs): void
    {
        $more = static fn (string $with, string $without): float => 100 * ($costs[$with] / $costs[$without] - 1);
        $this->report->atMost(1, "noting inputs, % more $unit", $more(self::NOTED, self::QUERIES));
        $this->report->atMost(10, "storing a page, % more $unit", $more(self::STORED, self::NOTED));
    }
}
