<?php

declare(strict_types=1);

namespace Tests;

use Harness\Door;
use SelectCache\Outcome;

use function SelectCache\{lastQuery, memoize};

/**
 * One coroutine counts up in the table that a view shows, and keeps pointing the view at the other table. The others
 * read the count, each on its own connection, and must never get less than was written when they began.
 */
final class Crowd
{
    public const TABLES = 'CREATE TABLE a (id INT PRIMARY KEY, n INT); CREATE TABLE b LIKE a;
        INSERT INTO a VALUES (1, 0); INSERT INTO b VALUES (1, 0); CREATE VIEW latest AS SELECT * FROM a;';

    public int $reads = 0;
    public int $hits = 0;
    public int $memoHits = 0;
    /** @var list<string> */
    public array $stale = [];

    private int $written = 0;
    /** Goes up before and after the view is replaced. */
    private int $moves = 0;
    private bool $isOver = false;

    /** @param array{string, string, string} $login */
    public function __construct(private readonly array $login)
    {
    }

    public function run(int $writes): void
    {
        $readers = array_map(fn (string $name) => fn () => $this->read($name), array_slice(Door::NAMES, 1));
        together(fn () => $this->write($writes), ...$readers);
    }

    private function write(int $writes): void
    {
        $door = Door::open('PDO emulated', $this->login);
        for ($n = 1, $table = 'a'; $n <= $writes; $n++) {
            $moves = mt_rand(0, 2) === 0;
            $table = $moves ? ['a' => 'b', 'b' => 'a'][$table] : $table;
            $door->execute("UPDATE $table SET n = $n WHERE id = 1");
            if ($moves) {
                $this->moves++;
                $door->execute("CREATE OR REPLACE VIEW latest AS SELECT * FROM $table");
                $this->moves++;
            }
            $this->written = $n;
            $enough = $this->reads + mt_rand(0, 30);
            until(fn () => $this->reads >= $enough);
        }
        $this->isOver = true;
    }

    private function read(string $doorName): void
    {
        for ($door = null; !$this->isOver; usleep(1000)) {
            // A new connection has its own statements to run, in the middle of the application's first.
            $door = $door === null || mt_rand(0, 30) === 0 ? Door::open($doorName, $this->login) : $door;
            $variant = mt_rand(1, 3);
            $query = function () use ($door, $variant, &$reason): int {
                $count = (int) $door->value("SELECT n AS n$variant FROM latest WHERE id = 1");
                $this->hits += (int) (lastQuery()->outcome === Outcome::Hit);
                $reason = lastQuery()->outcome->value . ', ' . lastQuery()->reason;

                return $count;
            };
            [$least, $moves] = [$this->written, $this->moves];
            $way = ['plainly', 'memoized', 'in a transaction'][mt_rand(0, 2)];
            $count = match ($way) {
                'plainly' => $query(),
                'memoized' => $this->memoized("count $variant", $query),
                'in a transaction' => [$door->execute('BEGIN'), $query(), $door->execute('COMMIT')][1],
            };
            $this->reads++;
            // A snapshot does not hold definitions, so the database shows a new view over old rows.
            $isExcused = $way === 'in a transaction' && ($moves % 2 === 1 || $moves !== $this->moves)
                && !str_starts_with($reason, 'hit');
            if ($count < $least && !$isExcused) {
                $this->stale[] = "$doorName, $way: $count after $least ($reason)";
            }
        }
    }

    private function memoized(string $key, callable $query): int
    {
        $value = memoize($key, $query);
        $this->memoHits += (int) (\SelectCache\lastMemo()->outcome === Outcome::Hit);

        return $value;
    }
}
