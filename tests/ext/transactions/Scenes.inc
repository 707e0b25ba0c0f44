<?php

declare(strict_types=1);

namespace Tests;

use Harness\Door;

require __DIR__ . '/../precision/Trial.inc';

/**
 * Short scripts for two connections in two processes, played through every door. Their steps are:
 *
 * - a read's name, such as `A`: this connection reads it, and its rows join the scene's answer;
 * - `A?`: likewise, with "hit" or "sent", by the database's own log of statements;
 * - `move`: the other process moves 1 from A to B in a transaction, and then caches every read anew;
 * - `other A`, or `other` and a statement: the other process reads or runs it;
 * - `outside` and a statement: it runs behind the cache's back;
 * - any other statement: this connection runs it, and an error's number joins the answer.
 *
 * Every read is warm when a scene starts, unless it starts with `cold`.
 */
final class Scenes
{
    private const READS = [
        'A' => 'qty FROM part WHERE id = [1]',
        'B' => 'qty FROM part WHERE id = [7]',
        'shelf' => '* FROM shelf WHERE label < [\'s\'] ORDER BY id',
        'parts' => 'id FROM part WHERE shelf_id = [1] ORDER BY id',
        'price' => 'price FROM part WHERE id = [1]',
        'log' => 'n FROM log',
        'total' => 'COUNT(*), SUM(price) FROM part',
        'new' => 'id FROM part WHERE id = [3]',
        'never' => 'id FROM part WHERE 0 = [1]',
        'null' => 'id FROM part WHERE id = NULL',
        'zero' => 'id FROM part LIMIT 0',
        'count' => 'COUNT(*) FROM part WHERE 0 = [1]',
        'sum' => 'SUM(qty) FROM part WHERE 0 = [1]',
        'bits' => 'BIT_AND(qty) > 0 FROM part WHERE 0 = [1]',
        'groups' => 'COUNT(*) FROM part GROUP BY shelf_id ORDER BY shelf_id',
        'skipped' => 'n FROM log WHERE 1 = [1] OR n > (SELECT MAX(qty) FROM part)',
        'union' => '9 UNION SELECT id FROM part WHERE 0 = [1]',
    ];
    private const MOVE = 'BEGIN; UPDATE part SET qty = qty - 1 WHERE id = 1; '
        . 'UPDATE part SET qty = qty + 1 WHERE id = 7; COMMIT';

    private readonly Trial $trial;

    public function __construct()
    {
        $this->trial = new Trial(
            Trial::PARTS . 'CREATE TABLE log (n INT) ENGINE MyISAM; INSERT INTO log VALUES (0)',
            Trial::PART_ROWS . 'UPDATE log SET n = 0',
        );
    }

    /** @param string $script steps between semicolons */
    public function play(string $kind, string $script): void
    {
        $steps = preg_split('/;\s+/', $script);
        $this->trial->play($kind, function (Door $door, bool $binds) use ($steps): string {
            $door = Door::open($door->name, $this->trial->schema->login());
            foreach ($steps[0] === 'cold' ? [] : $this->readsOf($steps) as $read) {
                warm(fn () => Trial::read($door, $read, $binds));
            }
            $answers = array_map(fn ($step) => $this->step($step, $steps, $door, $binds), array_diff($steps, ['cold']));
            $door->execute('ROLLBACK');

            return implode(' | ', array_filter($answers, is_string(...)));
        });
    }

    /**
     * @param list<string> $steps
     * @return array<string, string>
     */
    private function readsOf(array $steps): array
    {
        return array_intersect_key(self::READS, array_flip(preg_replace('/^other |\?$/', '', $steps)));
    }

    /** @param list<string> $steps */
    private function step(string $step, array $steps, Door $door, bool $binds): ?string
    {
        $elsewhere = fn (string $read) => $this->trial->readElsewhere($read, $door->name, $binds);
        if ($step === 'move') {
            $this->trial->write(self::MOVE, $door->name);
            array_map($elsewhere, $this->readsOf($steps));
        } elseif (preg_match('/^other (.*)/', $step, $found)) {
            if (isset(self::READS[$found[1]])) {
                return 'other ' . $elsewhere(self::READS[$found[1]]);
            }
            $this->trial->write($found[1], $door->name);
        } elseif (preg_match('/^outside (.*)/', $step, $found)) {
            $this->trial->schema->sql($found[1]);
        } elseif (isset(self::READS[$step])) {
            return Trial::read($door, self::READS[$step], $binds);
        } elseif (str_ends_with($step, '?')) {
            return $this->watch(self::READS[rtrim($step, '?')], $door, $binds);
        } elseif ($error = errorOf(fn () => $door->query($step))) {
            return "error $error";
        }

        return null;
    }

    /** The log, not a counter: the statement that opens the snapshot is a SELECT too. */
    private function watch(string $read, Door $door, bool $binds): string
    {
        $commands = $this->trial->schema->server->commandsDuring(function () use ($read, $door, $binds, &$rows) {
            $rows = Trial::read($door, $read, $binds);
        });
        $start = preg_quote('SELECT ' . strtok($read, '['), '/');

        return $rows . (preg_grep("/^(Query|Execute) $start/", $commands) ? ' sent' : ' hit');
    }
}
