<?php

declare(strict_types=1);

namespace Differential\Rows;

use Harness\{DatabaseServer, Door};

/** Keeps a slowly changing set of reads warm, and compares them with direct ones. */
final class Checker
{
    private const WATCHED = 24;
    private const NEW_READS = 6;
    private const LOST_CONNECTION = [2002, 2003, 2006, 2013];

    /** @var list<string> the writes so far */
    public array $history = [];
    /** The connection that is in a transaction, if one is. */
    public ?Door $inTransaction = null;

    /** @var array<int, Watched> */
    private array $watched = [];
    private int $nextSlot = 0;

    /**
     * @param list<Table> $tables
     * @param list<Door> $doors
     * @param float $patience seconds for which a read may lag; too few for a repeated tick to hide a missing one
     */
    public function __construct(
        private readonly DatabaseServer $server,
        private readonly Grammar $grammar,
        private readonly array $tables,
        private readonly array $doors,
        private readonly Tally $tally,
        private readonly float $patience,
    ) {
    }

    /** @param string $table as "schema.table" */
    public function noteChangeOf(string $table): void
    {
        foreach ($this->watched as $watched) {
            $watched->isThreatened = $watched->isThreatened || in_array($table, $watched->info->tables ?? [], true);
        }
    }

    /** Replaces some of the reads, ahead of a write that has the same focus. */
    public function addReads(?Twins $twins = null): void
    {
        for ($count = $this->watched === [] ? self::WATCHED : self::NEW_READS; $count > 0; $count--) {
            $this->watched[$this->nextSlot++ % self::WATCHED] = $this->newRead($twins);
        }
    }

    /**
     * Some reads sit out, so that their entries must later be renewed past several writes at once. So do most of
     * those on other tables, which a trigger, a cascade or a join may have reached all the same.
     *
     * @param list<string> $written the tables at which writes were aimed, whatever came of them
     */
    public function check(array $written): void
    {
        foreach ($this->watched as $slot => $watched) {
            $isExposed = array_intersect($written, $watched->info->tables) !== [];
            [$dice, $provesHit] = [$this->grammar->between(1, 100), $this->grammar->chance(1)];
            if ($dice <= 15 || ($isExposed && $slot % 8 !== 0)) {
                $this->compare($watched, $provesHit);
            }
        }
    }

    /** Most random reads find nothing, and those are the least telling. */
    private function newRead(?Twins $twins): Watched
    {
        do {
            $watched = $this->grammar->chance(10) ? $this->anyMemoized() : $this->anyRead($twins);
            $answer = $watched->cached();
            if (in_array($answer, self::LOST_CONNECTION, true)) {
                throw new Difference(implode("\n", [...array_slice($this->history, -20), 'The database is gone']));
            }
        } while (is_int($answer) || ($answer === [] && $this->grammar->chance(40)));
        $watched->checkedAt = count($this->history);

        return $watched;
    }

    private function anyRead(?Twins $twins = null): Watched
    {
        $door = $this->grammar->pick([...$this->doors, ...array_filter([$this->inTransaction, $this->inTransaction])]);

        return new Watched(new Read($this->grammar, $this->tables, $twins), $door);
    }

    /** Its parts are mostly watched by themselves too, so it is built from hits with stamps of different ages. */
    private function anyMemoized(): Watched
    {
        $part = function (): Watched {
            $depth = $this->grammar->pick([0, 0, 0, 1, 1, 2]);
            $candidates = array_filter($this->watched, static fn (Watched $watched) => $watched->depth === $depth);

            return $candidates === [] ? $this->anyRead() : $this->grammar->pick($candidates);
        };
        $parts = array_map(static fn () => $part(), range(1, $this->grammar->between(1, 2)));

        return new Watched($parts, $parts[0]->door);
    }

    private function compare(Watched $watched, bool $provesHit): void
    {
        $deadline = microtime(true) + $this->patience;
        $cached = $provesHit ? $this->provenAnswer($watched) : $watched->cached();
        $this->count($watched);
        // A plain read's miss is the database's own answer. One in ten is compared all the same, in case it was not.
        $isCompared = $this->grammar->chance(10) || $watched->wasHit || $watched->depth > 0;
        $direct = $isCompared ? $watched->direct() : $cached;
        while ($cached !== $direct && microtime(true) < $deadline) {
            usleep(2000);
            $cached = $watched->cached();
        }
        // Whether a conversion fails can depend on the rows that the server happens to visit.
        if ($cached !== $direct && is_array($direct) && is_array($cached)) {
            throw new Difference(implode("\n", [
                ...array_slice($this->history, $watched->checkedAt),
                $watched,
                "cached ({$watched->info->reason}): " . implode(' | ', $cached),
                'direct: ' . implode(' | ', $direct),
            ]));
        }
        $watched->checkedAt = count($this->history);
        $watched->isThreatened = false;
    }

    private function count(Watched $watched): void
    {
        $this->tally->reads++;
        $this->tally->hits += (int) $watched->wasHit;
        $this->tally->threatened += (int) $watched->isThreatened;
        $isSpared = $watched->isThreatened && $watched->wasHit;
        $this->tally->spared += (int) $isSpared;
        $this->tally->sparedMemoized += (int) ($isSpared && $watched->depth > 0);
        $this->tally->sparedNested += (int) ($isSpared && $watched->depth > 1);
        $this->tally->hitsInTransactions += (int) ($watched->door === $this->inTransaction && $watched->wasHit);
    }

    /**
     * The tally counts what lastQuery() says, so some of its hits are put to the database's counter. A follower, the
     * opening of a snapshot, and FOUND_ROWS() in some character sets run SELECTs of their own.
     *
     * @return list<string>|int
     */
    private function provenAnswer(Watched $watched): array|int
    {
        $selects = $this->server->countDuring(static function () use ($watched, &$answer): void {
            $answer = $watched->cached();
        });
        $isAlone = $this->patience === 0.0 && $this->inTransaction === null && !str_contains("$watched", 'FOUND_ROWS');
        if ($watched->wasHit && $selects > 0 && $isAlone) {
            throw new Difference("A hit reached the database: $watched");
        }

        return $answer;
    }
}
