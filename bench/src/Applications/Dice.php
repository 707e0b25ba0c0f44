<?php

declare(strict_types=1);

namespace Bench\Applications;

use Random\Engine\Mt19937;
use Random\Randomizer;

/** Seeded choices for traffic and text. */
final class Dice
{
    private const WORDS = ['oak', 'ash', 'walnut', 'chisel', 'plane', 'joint', 'glue', 'grain', 'bench', 'clamp'];

    private readonly Randomizer $random;

    public function __construct()
    {
        $this->random = new Randomizer(new Mt19937(1));
    }

    public function between(int $least, int $most): int
    {
        return $this->random->getInt($least, $most);
    }

    /** From 1 to $count, with n about as likely as 1/n. */
    public function rank(int $count): int
    {
        return (int) (($count + 1) ** ($this->between(0, 999_999) / 1e6));
    }

    public function words(int $count): string
    {
        $word = fn (): string => self::WORDS[$this->between(0, count(self::WORDS) - 1)];

        return implode(' ', array_map($word, range(1, $count)));
    }
}
