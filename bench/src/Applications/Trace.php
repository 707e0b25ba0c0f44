<?php

declare(strict_types=1);

namespace Bench\Applications;

/**
 * Judges a run by its record of every statement. A perfect cache sends a SELECT only if it is new, if its answer has
 * changed, or if it takes or releases a lock. Any other that was sent is a needless miss.
 */
final class Trace
{
    private const LOCKS = '/\bFOR (UPDATE|SHARE)\b|\bLOCK IN SHARE MODE\b|\b(GET|RELEASE)_LOCK\(/i';

    public int $asked = 0;
    public int $sent = 0;
    public int $perfect = 0;

    /** Of those that a perfect cache sends, the ones that only their lock brings there. */
    public int $locking = 0;

    /** @var list<array{read: string, reason: string, writes: list<string>}> with the writes since it was last asked */
    private array $needless = [];

    /** @var array<string, array<string, array{hits: int, misses: int}>> by the shapes of a read and a write before it */
    private array $sequels = [];

    /** @param string $file from applications/recorder */
    public function __construct(string $file)
    {
        $records = array_map(static fn (string $line): array => unserialize(base64_decode($line)), file($file));
        array_multisort(array_column($records, 'time'), $records);
        [$latest, $writes, $previous] = [[], [], ''];
        foreach ($records as $record) {
            if (preg_match('/^\W*(INSERT|UPDATE|DELETE|REPLACE)\b/i', $record['sql'])) {
                foreach ($record['tables'] as $table) {
                    $writes[$table][self::shapeOf($record['sql'])] = $record['time'];
                }
            } elseif (preg_match('/^\W*SELECT\b/i', $record['sql'])) {
                $question = $record['sql'] . serialize($record['parameters']);
                // FOUND_ROWS() is a different question after each statement.
                $previous = $question .= str_contains($question, 'FOUND_ROWS()') ? $previous : '';
                $this->judge($record, $latest[$question] ?? null, $writes);
                $latest[$question] = $record;
            }
        }
    }

    /** The statement on one line, without its values and comments, and with a long list of columns cut. */
    public static function shapeOf(string $sql): string
    {
        $patterns = [
            "/'(?:[^'\\\\]++|\\\\.)*+'|\\b\\d+\\b/s" => '?',
            '~(\s|/\*.*?\*/)+~' => ' ',
            '/\?(?:, ?\?)+/' => '?...',
        ];
        $shape = preg_replace(array_keys($patterns), $patterns, trim($sql));

        return preg_replace('/^(SELECT .{60}).{9,}?(?= FROM )/', '$1...', $shape);
    }

    public function needless(): int
    {
        return count($this->needless);
    }

    /**
     * The cache names only the table that changed. Of several writes to it, the one that is blamed is that after which
     * such reads most often missed. With none, a write from before was repeated, or the reason is no write at all.
     *
     * @return array<string, int> needless misses by their reason, read and write
     */
    public function causes(): array
    {
        $causes = [];
        foreach ($this->needless as ['read' => $read, 'reason' => $reason, 'writes' => $writes]) {
            $sequels = array_intersect_key($this->sequels[$read] ?? [], array_flip($writes));
            $harm = array_map(static fn (array $after): float => $after['misses'] / (array_sum($after) + 1), $sequels);
            $write = $harm === [] ? 'no write' : array_search(max($harm), $harm, true);
            $causes[] = "($reason) $read\n           after $write";
        }

        return array_count_values($causes);
    }

    /** @return array<string, int> */
    public function reasons(): array
    {
        return array_count_values(array_column($this->needless, 'reason'));
    }

    /**
     * @param array<string, mixed> $read
     * @param ?array<string, mixed> $before the same question's last record
     * @param array<string, array<string, int>> $writes the time of the latest, by table and shape
     */
    private function judge(array $read, ?array $before, array $writes): void
    {
        $isRepeat = $read['rows'] === ($before['rows'] ?? null);
        $locks = preg_match(self::LOCKS, $read['sql']) === 1;
        $isSent = $read['outcome'] !== 'hit';
        $this->asked++;
        $this->sent += (int) $isSent;
        $this->perfect += (int) (!$isRepeat || $locks);
        $this->locking += (int) ($isRepeat && $locks);
        if (!$isRepeat || $locks) {
            return;
        }
        $shape = self::shapeOf($read['sql']);
        $named = array_filter($read['tables'], static fn (string $name) => str_contains($read['reason'], "$name "));
        $since = [];
        foreach (array_intersect_key($writes, array_flip($named ?: $read['tables'])) as $times) {
            $since += array_filter($times, static fn (int $time): bool => $time > $before['time']);
        }
        foreach (array_keys($since) as $write) {
            $this->sequels[$shape][$write] ??= ['hits' => 0, 'misses' => 0];
            $this->sequels[$shape][$write][$isSent ? 'misses' : 'hits']++;
        }
        if ($isSent) {
            $this->needless[] = ['read' => $shape, 'reason' => $read['reason'], 'writes' => array_keys($since)];
        }
    }
}
