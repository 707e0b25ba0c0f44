<?php

declare(strict_types=1);

namespace Tests\Pages;

use Random\Engine\Xoshiro256StarStar;
use Random\Randomizer;

/** Seeded choices. */
final class Dice
{
    private readonly Randomizer $random;

    public function __construct(int $seed)
    {
        $this->random = new Randomizer(new Xoshiro256StarStar($seed));
    }

    public function between(int $least, int $most): int
    {
        return $this->random->getInt($least, $most);
    }

    public function percent(int $chance): bool
    {
        return $this->between(1, 100) <= $chance;
    }

    public function pick(array $choices): mixed
    {
        return array_values($choices)[$this->between(0, count($choices) - 1)];
    }
}
