<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** Why pages were no hits (the kind "missed"), and why they were not stored ("refused"). */
final class PageCauses
{
    private const MOST = 5000;

    /** @var array<string, array{kind: string, name: string, text: string, count: float}> */
    private array $causes = [];

    public function add(string $kind, string $name, string $text, float $count): void
    {
        $key = "$kind\t$text";
        if (isset($this->causes[$key]) || count($this->causes) < self::MOST) {
            $this->causes[$key] ??= ['kind' => $kind, 'name' => $name, 'text' => $text, 'count' => 0.0];
            $this->causes[$key]['count'] += $count;
        }
    }

    /** @return array<string, array{kind: string, name: string, text: string, count: float}> the most frequent first */
    public function main(): array
    {
        ksort($this->causes);
        uasort($this->causes, static fn (array $left, array $right): int => $right['count'] <=> $left['count']);

        return $this->causes;
    }

    /** How many pages had one of these reasons. A page may have it in both kinds. */
    public function count(string ...$names): float
    {
        $counts = ['missed' => 0.0, 'refused' => 0.0];
        foreach ($this->causes as $cause) {
            $counts[$cause['kind']] += in_array($cause['name'], $names, strict: true) ? $cause['count'] : 0;
        }

        return max($counts);
    }
}
