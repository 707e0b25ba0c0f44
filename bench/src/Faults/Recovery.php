<?php

declare(strict_types=1);

namespace Bench\Faults;

use Bench\Progress;
use Harness\Wait;

/** The hits on rows that nobody writes, before and after one fault. */
final class Recovery
{
    public const FAULTS = ['reload', 'kill', 'lock', 'pause', 'restart'];
    public const ENOUGH_HITS = 90;

    private readonly Visitors $visitors;

    public function __construct(private readonly Site $site)
    {
        $this->visitors = new Visitors($site);
    }

    /**
     * A row for each event. "back after s" is when the last sample with too few hits ended, so it equals
     * "watched s" if they never came back.
     *
     * @return array<string, array<string, int|float|string>>
     */
    public function measure(string $fault): array
    {
        $this->site->warm();
        $samples = $this->visitors->run(2);
        $rows = [];
        foreach ($this->events($fault) as $name => [$cause, $seconds]) {
            Progress::show(ucfirst($name));
            $before = self::hits(array_slice($samples, -Visitors::SAMPLES_PER_SECOND));
            $this->visitors->failedPages = 0;
            $cause();
            $samples = $this->visitors->run($seconds);
            $isLow = static fn (array $sample): bool => self::hits([$sample]) < self::ENOUGH_HITS;
            $lastLow = array_key_last(array_filter($samples, $isLow)) ?? -1;
            $bySecond = array_map(self::hits(...), array_chunk($samples, Visitors::SAMPLES_PER_SECOND));
            $rows[$name] = [
                'hits % before' => round($before),
                'in each second after' => implode(' ', array_map(round(...), $bySecond)),
                'back after s' => ($lastLow + 1) / Visitors::SAMPLES_PER_SECOND,
                'watched s' => $seconds,
                'failed reads' => $this->visitors->failedPages,
            ];
        }

        return $rows;
    }

    /**
     * What a fault costs may show only after 6 s, when notes are repeated, so each is watched for longer.
     *
     * @return array<string, array{callable(): void, int}> what happens, and the seconds until the next event
     */
    private function events(string $fault): array
    {
        $server = $this->site->clockServers[0];

        return match ($fault) {
            'reload' => ['a reload during a write' => [$this->reload(...), 9]],
            'kill' => ['a killed writer' => [$this->killWriter(...), 9]],
            'lock' => [
                'two writers wait for a lock' => [fn () => $this->blockWriters(2), 8],
                'they get the lock' => [$this->unlock(...), 3],
            ],
            'pause' => [
                'a clock server pauses' => [$server->pause(...), 3],
                'it resumes' => [$server->resume(...), 8],
            ],
            'restart' => [
                'a clock server is killed' => [$server->kill(...), 3],
                'it starts again' => [$server->restart(...), 8],
            ],
        };
    }

    private function reload(): void
    {
        $this->endWriter(fn () => $this->site->web->fpm->process->signal(SIGUSR2));
    }

    private function killWriter(): void
    {
        $this->endWriter(static fn (int $pid) => posix_kill($pid, SIGKILL));
    }

    /** @param callable(int): mixed $end ends the worker with that pid, which is in the middle of a write */
    private function endWriter(callable $end): void
    {
        $this->blockWriters(1);
        $end($pid = $this->site->writerPid());
        Wait::until(fn () => !in_array($pid, $this->site->web->fpm->workerPids(), true), 'the writer to end', 10);
        $this->unlock();
    }

    private function blockWriters(int $count): void
    {
        $this->site->schema->sql('BEGIN; UPDATE item SET views = views + 1 WHERE id = ' . Site::LOCKED_ROW);
        $waits = fn (): int => $this->site->schema->server->rawCounter('Innodb_row_lock_waits');
        $expected = $waits() + $count;
        foreach (range(1, $count) as $ignored) {
            $this->visitors->send(Site::path('write-and-tell', Site::LOCKED_ROW));
        }
        Wait::until(static fn () => $waits() >= $expected, 'the writers to wait for the lock', 10);
    }

    private function unlock(): void
    {
        $this->site->schema->sql('ROLLBACK');
    }

    /**
     * In percent. A time in which no page was answered has none.
     *
     * @param list<array{reads: int, selects: int}> $samples
     */
    private static function hits(array $samples): float
    {
        $reads = array_sum(array_column($samples, 'reads'));

        return $reads === 0 ? 0 : max(0, 100 - 100 * array_sum(array_column($samples, 'selects')) / $reads);
    }
}
