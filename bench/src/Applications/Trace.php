<?php

declare(strict_types=1);

namespace Bench\Applications;

/**
 * Judges a run by its record of every SELECT. A perfect cache sends one only if it is new or its answer has changed.
 * Any other that was sent is a needless miss.
 */
final class Trace
{
    public int $asked = 0;
    public int $sent = 0;
    public int $perfect = 0;
    public int $needless = 0;

    /** @var array<string, int> */
    public array $needlessByShape = [];

    /** @param string $file a line of JSON for each SELECT: its text, a hash of its rows, and why it was no hit */
    public function __construct(string $file)
    {
        $answers = [];
        foreach (file($file) as $line) {
            ['sql' => $sql, 'rows' => $rows, 'missed' => $reason] = json_decode($line, true);
            $isNeeded = ($answers[$sql] ?? null) !== $rows;
            $answers[$sql] = $rows;
            $this->asked++;
            $this->perfect += (int) $isNeeded;
            $this->sent += (int) ($reason !== null);
            if ($reason !== null && !$isNeeded) {
                $this->needless++;
                $shape = "($reason) " . self::shapeOf($sql);
                $this->needlessByShape[$shape] = ($this->needlessByShape[$shape] ?? 0) + 1;
            }
        }
    }

    /** The statement on one line, without its values, and with a long list of columns cut. */
    public static function shapeOf(string $sql): string
    {
        $patterns = ['/\s+/' => ' ', "/'(?:[^'\\\\]++|\\\\.)*+'|\\b\\d+\\b/" => '?', '/\?(?:, ?\?)+/' => '?...'];
        $shape = preg_replace(array_keys($patterns), $patterns, trim($sql));

        return preg_replace('/^(SELECT .{60}).{9,}?(?= FROM )/', '$1...', $shape);
    }

    /** @return array<string, int|float> */
    public function row(): array
    {
        return [
            'asked' => $this->asked,
            'sent' => $this->sent,
            'a perfect cache sends' => $this->perfect,
            'needless' => $this->needless,
            'x perfect' => $this->sent / $this->perfect,
        ];
    }
}
