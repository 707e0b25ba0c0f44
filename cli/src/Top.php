<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Hosts;

/** selectcache top: one screen in a pipe, and a new one every two seconds in a terminal. */
final class Top
{
    private const INTERVAL = 2;
    private const PIPE_SIZE = [100, 400];

    public function run(): int
    {
        $isLive = stream_isatty(STDOUT);
        do {
            [$height, $width] = $isLive ? self::terminalSize() : self::PIPE_SIZE;
            $lines = self::lines(Statistics::take(), max(2, min(10, intdiv($height - 14, 5))), $width);
            $fitted = array_map(static fn (string $line): string => Text::fit($line, $width), $lines);
            echo $isLive ? "\e[H\e[2J" : '', implode("\n", array_slice($fitted, 0, $height - 1)), "\n";
        } while ($isLive && sleep(self::INTERVAL) === 0);

        return 0;
    }

    /** @return array{int, int} */
    private static function terminalSize(): array
    {
        $size = function_exists('shell_exec') ? shell_exec('stty size 2>/dev/null </dev/tty') : null;
        [$height, $width] = sscanf((string) $size, '%d %d') ?: [0, 0];

        return [$height >= 10 ? $height : 24, $width >= 20 ? $width : 80];
    }

    /** @return list<string> */
    private static function lines(Statistics $statistics, int $rows, int $width): array
    {
        $all = $statistics->all;
        $hosts = count(array_unique(array_column($statistics->workers, 'host')));
        $wrap = static fn (string $text): array => explode("\n", wordwrap($text, $width - 4, "\n    "));
        $lines = [
            'Namespace ' . ini_get('selectcache.namespace') . ", the {$statistics->span()}. Hosts heard from: $hosts",
            ...array_merge(...array_map($wrap, self::troubles())),
            ...self::totals($all),
        ];
        foreach ($statistics->wrongReads($rows) as $shape) {
            $lines[] = sprintf('%9.0f  %s', $shape->counts['differences'], $shape->text);
        }
        $advice = array_merge(...array_map($wrap, preg_replace('/^/', '  ', Advice::for($all))));

        return [
            ...$lines,
            ...($advice === [] ? [] : ['', 'Advice', ...$advice]),
            ...self::reads($statistics->costliestReads($rows)),
            ...self::writes($statistics->costliestWrites($rows)),
        ];
    }

    /** @return list<string> */
    private static function troubles(): array
    {
        $obstacle = Hosts::obstacle();
        $lines = $obstacle === null ? [] : ["NOT CACHING: $obstacle"];
        foreach (Hosts::servers() as $server) {
            if (!$server['answers']) {
                $loss = $server['keepsClocks'] ? ', so counts may be missing' : '';
                $lines[] = "DOWN: $server[name] does not answer$loss";
            }
        }

        return $lines;
    }

    /** @return list<string> */
    private static function totals(Shape $all): array
    {
        $counts = $all->counts;
        $memos = $counts['memo_hits'] + $counts['memo_misses'];
        $lines = [
            'Reads: ' . number_format($all->reads()) . ', ' . Text::share($counts['hits'], $all->reads())
                . ' hits. Writes: ' . number_format($counts['writes']),
            'Database time: ' . Text::duration($counts['database_time']) . ' spent, '
                . Text::duration($counts['saved_time']) . ' saved',
        ];
        if ($counts['refills'] > 0) {
            $lines[] = 'Misses after a write: ' . number_format($counts['refills']) . ', '
                . Text::share($counts['needless'], $counts['refills']) . ' needless (the same rows came back)';
        }
        if ($memos > 0) {
            $lines[] = 'Memoized values: ' . number_format($memos) . ', '
                . Text::share($counts['memo_hits'], $memos) . ' hits';
        }
        if ($counts['verified'] > 0) {
            $lines[] = 'Verified hits: ' . number_format($counts['verified']) . ', of which '
                . number_format($counts['differences']) . ' differed';
        }

        return $lines;
    }

    /**
     * @param list<Shape> $shapes
     * @return list<string>
     */
    private static function reads(array $shapes): array
    {
        $lines = $shapes === [] ? [] : ['', '     time    reads  hits  Costliest reads, and why they missed'];
        foreach ($shapes as $shape) {
            $time = Text::duration($shape->counts['database_time']);
            $hits = Text::share($shape->counts['hits'], $shape->reads());
            $lines[] = sprintf('%9s %8.0f %5s  %s', $time, $shape->reads(), $hits, $shape->text);
            $lines[] = sprintf('%28s%s', '', $shape->mainReason());
        }

        return $lines;
    }

    /**
     * @param list<Shape> $shapes
     * @return list<string>
     */
    private static function writes(array $shapes): array
    {
        $lines = $shapes === [] ? [] : ['', '   misses   writes        Costliest writes, and what they invalidate'];
        foreach ($shapes as $shape) {
            $writes = round($shape->counts['writes']) ?: '-';
            $lines[] = sprintf('%9.0f %8s        %s', array_sum($shape->victims), $writes, $shape->text);
            foreach ($shape->mainVictims() as $read => $count) {
                $lines[] = sprintf('%24.0f x  %s', $count, $read);
            }
        }

        return $lines;
    }
}
