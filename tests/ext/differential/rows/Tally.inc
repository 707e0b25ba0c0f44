<?php

declare(strict_types=1);

namespace Differential\Rows;

/** What a run did. A run that seldom spares a read, or whose statements mostly fail, shows nothing. */
final class Tally
{
    private const LEAST_CHANGING_SHARE = 0.25;

    public int $seeds = 0;
    public bool $hasDifference = false;
    public int $writes = 0;
    /** The writes that changed a row. */
    public int $changes = 0;
    public int $reads = 0;
    public int $hits = 0;
    /** The reads that came after a change to one of their own tables. */
    public int $threatened = 0;
    /** Those of them that were hits all the same. */
    public int $spared = 0;
    public int $sparedMemoized = 0;
    public int $sparedNested = 0;
    public int $hitsInTransactions = 0;
    /** The writes that read their row first. */
    public int $oldRows = 0;

    public function verdict(float $leastSparedShare = 0.15): string
    {
        $verdict = match (true) {
            $this->hasDifference => 'a difference',
            $this->changes < $this->writes * self::LEAST_CHANGING_SHARE => 'too few changes',
            $this->spared < $this->threatened * $leastSparedShare => 'too few hits',
            $leastSparedShare > 0 && $this->sparedNested === 0 => 'no hit on a nested value',
            default => 'no difference',
        };

        return "$verdict: $this->seeds seeds, $this->changes of $this->writes writes changed rows, "
            . "$this->hits hits in $this->reads reads, $this->spared in the $this->threatened after a change to "
            . "their table ($this->sparedMemoized memoized, $this->sparedNested nested), "
            . "$this->hitsInTransactions in transactions, $this->oldRows old rows";
    }
}
