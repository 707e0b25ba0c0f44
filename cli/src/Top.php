<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** selectcache top: the whole screen in a terminal, and one plain report anywhere else. */
final class Top
{
    public const PIPE_WIDTH = 400;

    private const PIPE_ROWS = 10;
    private const INTERVAL = 2;

    public static function run(): int
    {
        // Before the screen is taken over, so that an error stays in view.
        $overview = new Overview();
        $terminal = Terminal::open();
        if ($terminal === null) {
            self::report($overview);
        } else {
            self::watch($terminal, new Screen($overview));
        }

        return 0;
    }

    private static function watch(Terminal $terminal, Screen $screen): void
    {
        // The extension would log over the screen that a server is down, which the screen says itself.
        ini_set('error_log', '/dev/null');
        $due = hrtime(true) / 1e9 + self::INTERVAL;
        while (true) {
            [$height, $width] = $terminal->size();
            $terminal->draw($screen->lines($height, $width), $width);
            $keys = $terminal->keys($due - hrtime(true) / 1e9);
            if (in_array('q', $keys, strict: true)) {
                return;
            }
            array_map($screen->press(...), $keys);
            if (hrtime(true) / 1e9 >= $due) {
                $screen->show(new Overview());
                $due = hrtime(true) / 1e9 + self::INTERVAL;
            }
        }
    }

    private static function report(Overview $overview): void
    {
        $lines = array_merge(
            [new Line($overview->title())],
            $overview->lines(self::PIPE_WIDTH),
            ...$overview->adviceLines(self::PIPE_WIDTH),
        );
        foreach (Table::all($overview->statistics) as $table) {
            $rows = array_slice($table->sorted(), 0, self::PIPE_ROWS);
            $shown = array_map(static fn (Row $row): array => Table::lines($row, self::PIPE_WIDTH, 2), $rows);
            $lines = array_merge($lines, $rows === [] ? [] : [new Line(), $table->heading()], ...array_values($shown));
        }
        foreach ($lines as $line) {
            echo $line->plain(), "\n";
        }
    }
}
