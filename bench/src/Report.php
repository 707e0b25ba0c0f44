<?php

declare(strict_types=1);

namespace Bench;

/** Prints the suites' tables and targets as they come, and keeps them in results.json and pages.svg. */
final class Report
{
    /** @var array<string, array<string, mixed>> */
    private array $suites = [];

    /** @var list<Table> */
    private array $tables = [];

    private string $current = '';

    public function __construct(private readonly string $folder, private readonly bool $quick)
    {
        if (!is_dir($folder)) {
            mkdir($folder, recursive: true);
        }
    }

    public function beginSuite(Suite $suite): void
    {
        $this->current = $suite->value;
        $this->text("== $suite->value: {$suite->summary()}\n");
    }

    /** @param array<string, array<string, int|float|string>> $rows */
    public function table(string $title, array $rows): void
    {
        $this->tables[] = $table = new Table($title, $rows);
        $this->suites[$this->current]['tables'][$title] = $rows;
        $this->text($table->text());
    }

    /** @param array<string, int> $counts by a text too long for a table's first column */
    public function ranking(string $title, array $counts): void
    {
        $this->suites[$this->current]['rankings'][$title] = $counts;
        $line = static fn (string $text, int $count): string => sprintf("%7d  %s\n", $count, $text);
        $this->text("$title\n" . implode(array_map($line, array_keys($counts), $counts)));
    }

    /** For the terminal only. */
    public function text(string $text): void
    {
        Progress::clear();
        echo "\n$text";
    }

    public function atLeast(int|float $target, string $measure, int|float $value): void
    {
        $this->judge($measure, $value, "at least $target", $value >= $target);
    }

    public function atMost(int|float $target, string $measure, int|float $value): void
    {
        $this->judge($measure, $value, "at most $target", $value <= $target);
    }

    public function failure(string $suite, string $message): void
    {
        $this->suites[$suite]['failure'] = $message;
        Progress::clear();
        fwrite(STDERR, "The suite $suite failed: $message\n");
    }

    public function endSuite(): void
    {
        if (isset($this->suites[$this->current]['targets'])) {
            $this->text((new Table('Targets', $this->suites[$this->current]['targets']))->text());
        }
    }

    public function finish(): void
    {
        if ($this->suites === []) {
            return;
        }
        $results = ['date' => gmdate('c'), 'quick' => $this->quick, 'machine' => self::machine()] + $this->suites;
        $flags = JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_INVALID_UTF8_SUBSTITUTE;
        $this->write('results.json', json_encode($results, $flags) . "\n");
        $chart = Chart::svg($this->tables, 'pages/s');
        if ($chart !== null) {
            $this->write('pages.svg', $chart);
        }
    }

    private function judge(string $measure, int|float $value, string $target, bool $isMet): void
    {
        $this->suites[$this->current]['targets'][$measure] = [
            'measured' => $value,
            'target' => $target,
            'result' => $isMet ? 'met' : 'MISSED',
        ];
    }

    private function write(string $name, string $contents): void
    {
        if (file_put_contents("$this->folder/$name", $contents) !== false) {
            $this->text("Wrote $this->folder/$name\n");
        }
    }

    /** @return array{processor: string, cores: int, php: string} */
    private static function machine(): array
    {
        $processors = file_get_contents('/proc/cpuinfo');

        return [
            'processor' => preg_match('/^model name\s*: (.*)/m', $processors, $found) ? $found[1] : php_uname('m'),
            'cores' => preg_match_all('/^processor/m', $processors),
            'php' => PHP_VERSION,
        ];
    }
}
