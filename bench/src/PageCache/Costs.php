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
use Harness\WebServer;

/** What a hit saves, and what it costs a render to note its inputs and to store it. */
final class Costs
{
    public const PLAIN = 'no extension';
    public const QUERIES = 'pages = 0';
    public const NOTED = 'pages = 1, with no drop-in';
    public const STORED = 'a miss that is stored';
    public const HIT = 'a hit';

    private const PRINTED = 'a script that only prints it';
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
        foreach (array_diff_key($this->sites, [self::HIT => null]) as $name => $site) {
            array_map(fn () => $this->render($site), range(1, 3));
            $measurements[$name] = fn (): array => self::measure($site->web, 1, fn () => $this->render($site));
        }
        $rows = $this->lab->interleave('Costs', 151, $measurements, quickRounds: 11);
        $this->requireStored(self::STORED, $this->render($this->sites[self::STORED]));
        $this->report->table("A post's page", $rows);
        $this->judge('CPU', array_map(static fn (array $row): float => $row["PHP's CPU ms"], $rows));
        $this->timeHit('the home page', '/');
        $this->timeHit("a post's page", self::PATH);
    }

    /** For a machine whose times are too noisy to show 1%. It leaves out the kernel's work. */
    public function countInstructions(): void
    {
        $counts = [];
        foreach (array_diff_key($this->sites, [self::PLAIN => null, self::HIT => null]) as $name => $site) {
            Progress::show('Counting instructions', $name);
            $this->render($site); // It fills opcache's files, since compiling under valgrind takes minutes.
            $folder = Scratch::folder();
            $site->web->fpm->restartUnder([
                Programs::installed('valgrind'), '--tool=callgrind', "--callgrind-out-file=$folder/%p",
                '--dump-after=php_request_shutdown',
            ]);
            $paths = array_map(fn () => $this->render($site), range(1, 4));
            $name === self::STORED && $this->requireStored($name, end($paths));
            [$worker] = $site->web->fpm->workerPids();
            $counts[$name] = min(array_map(static fn (int $dump) => self::total("$folder/$worker.$dump"), [2, 3, 4]));
            $site->web->fpm->stop();
        }
        $this->report->table("A post's page", array_map(static fn (int $count) => ['instructions' => $count], $counts));
        $this->judge('instructions', $counts);
    }

    /** No cache in PHP can be faster than the script that only prints the page. */
    private function timeHit(string $page, string $path): void
    {
        [$plain, $cached] = [$this->sites[self::PLAIN], $this->sites[self::HIT]];
        $printer = $this->lab->serving(WebServer::start(extension: false));
        $printer->script('index.php', 'echo ' . var_export($plain->fetch($path), true) . ';');
        array_map($cached->fetch(...), [$path, $path]);
        $rows = $this->lab->interleave('Hits', 51, [
            self::PLAIN => static fn (): array => self::measure($plain->web, 1, static fn () => $plain->fetch($path)),
            self::HIT => function () use ($cached, $path): array {
                $cached->fetch($path);
                $this->requireStored(self::HIT, $path);

                return self::measure($cached->web, 100, static fn () => $cached->fetch($path));
            },
            self::PRINTED => static fn (): array => self::measure($printer, 100, static fn () => $printer->get('/')),
        ], quickRounds: 5);
        $this->report->table("A hit of $page", $rows);
        $gain = $rows[self::PLAIN]['ms'] / $rows[self::HIT]['ms'];
        $this->report->atLeast(100, "a hit of $page, x no extension", $gain);
    }

    private function requireStored(string $site, string $path): void
    {
        $this->sites[$site]->fetch($path);
        $outcome = $this->sites[$site]->latest->header('X-SelectCache');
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
    private static function measure(WebServer $web, int $count, callable $request): array
    {
        $workers = $web->fpm->workerPids();
        [$cpu, $start] = [Usage::cpuNanoseconds($workers), hrtime(true)];
        for ($number = 0; $number < $count; $number++) {
            $request();
        }
        $time = hrtime(true) - $start;
        usleep(2000); // A page is stored after it is sent.

        return [
            'ms' => $time / 1e6 / $count,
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
