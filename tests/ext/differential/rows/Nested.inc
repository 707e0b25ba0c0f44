<?php

declare(strict_types=1);

namespace Differential\Rows;

use Harness\{CacheServer, Door, Schema};
use SelectCache\Outcome;

use function SelectCache\{lastQuery, uncached};
use function Tests\errorOf;

require __DIR__ . '/../../fixture.inc';
require __DIR__ . '/Grammar.inc';

/** Subqueries, derived tables and triggers over a few small numbers, so that reads and writes often meet. */
final class Nested
{
    private const TRIGGERS = [
        'AFTER UPDATE ON part FOR EACH ROW INSERT trail (a, b) VALUES (<either>, <either>)',
        '{AFTER|BEFORE} {UPDATE|INSERT} ON part FOR EACH ROW IF NEW.qty > 1 THEN <entry>; {|<entry>; }END IF',
        'AFTER DELETE ON part FOR EACH ROW {INSERT trail SET a = OLD.<column>|DELETE FROM trail WHERE a = <digit>}',
        'BEFORE UPDATE ON part FOR EACH ROW SET {NEW.|new.|`NEW`.|NEW . }{qty|`ref`} = {OLD.id|<digit>}',
    ];
    private const WRITES = [
        'UPDATE <table> SET <column> = <digit> WHERE id = <digit>{| AND ref = <digit>}' => 4,
        'DELETE FROM <table> WHERE id = <digit>' => 1,
        'INSERT IGNORE <table> VALUES (<digit>, {<digit>|<digit>|NULL}, <digit>)' => 2,
    ];
    private const READS = [
        'SELECT s.id, s.ref, <subquery> AS n FROM shelf s {WHERE s.qty = <digit>|HAVING n = 1} ORDER BY s.id' => 3,
        'SELECT s.id, s.ref, <subquery> AS n FROM <table> s ORDER BY {s.qty|n|n|3} DESC, s.id LIMIT {1|1, 1}' => 3,
        'SELECT {COUNT(*)|SUM(a)|SUM(b)} FROM (SELECT {|DISTINCT }ref AS a, qty AS b FROM part) d{| WHERE b > 2}' => 2,
        'SELECT {a|*} FROM (SELECT id AS a, qty AS b FROM part ORDER BY {a|b|2}, a LIMIT 2) d ORDER BY a' => 1,
    ];
    private const READS_AFTER_TRIGGERS = [
        'SELECT COUNT(*) FROM trail WHERE {a|b} = <digit>' => 3,
        'SELECT SUM({qty|ref}) FROM part{| WHERE <column> = <digit>}' => 1,
    ];
    private const READS_WITH_IDLE_JOINS = [
        'SELECT {||DISTINCT }{s.id|COUNT(*)|COUNT(*)|p.qty} <joined>{||| WHERE p.id IS NULL} ORDER BY 1' => 1,
        'SELECT {|DISTINCT }s.qty <joined> ORDER BY s.qty' => 2,
        'SELECT {|DISTINCT }a FROM (SELECT s.id AS a, p.qty <joined> ORDER BY s.id) d ORDER BY a' => 1,
        'SELECT DISTINCT a FROM (SELECT s.id AS a FROM shelf s LEFT JOIN part p ON p.{ref|qty} = s.{id|ref|qty}
            ORDER BY s.id LIMIT {2|3}) d ORDER BY a' => 4,
        'SELECT COUNT(*) FROM (SELECT {|DISTINCT }a FROM (SELECT s.qty AS a, p.id <joined> ORDER BY p.qty) d) e' => 2,
    ];
    private const SUBQUERIES = [
        '(SELECT {COUNT(*)|SUM(p.qty)} FROM part p WHERE <link>)',
        'EXISTS (SELECT 1 FROM part p WHERE <link>)',
        '(SELECT p.qty FROM part p WHERE <link> ORDER BY p.id LIMIT 1)',
    ];

    public int $reads = 0;
    public int $hits = 0;

    private readonly Schema $schema;
    private Grammar $grammar;

    public function __construct()
    {
        CacheServer::cluster(2);
        $this->schema = Schema::create('CREATE TABLE shelf (id INT PRIMARY KEY, ref INT, qty INT);
            CREATE TABLE part LIKE shelf; CREATE TABLE trail (a INT, b INT NOT NULL DEFAULT 1)');
    }

    /** Prints the first read whose answer differs from a direct one. Even seeds have triggers. */
    public function play(int $seed): void
    {
        $this->grammar = new Grammar($seed);
        $open = fn (): Door => Door::open($this->grammar->pick(Door::names()), $this->schema->login());
        [$reader, $writer] = [$open(), $open()];
        $script = ["SET sql_mode = ''", 'DELETE FROM trail'];
        $hasTriggers = $seed % 2 === 0;
        foreach (['one' => self::TRIGGERS[0], 'two' => $this->grammar->pick(self::TRIGGERS)] as $name => $trigger) {
            $script[] = "DROP TRIGGER IF EXISTS $name";
            $script[] = $hasTriggers ? $this->expand("CREATE TRIGGER $name $trigger") : 'DO 1';
        }
        $kinds = $hasTriggers ? self::READS_AFTER_TRIGGERS : self::READS;
        $kinds = $seed % 8 === 7 ? self::READS_WITH_IDLE_JOINS : $kinds;
        foreach (['shelf', 'part'] as $table) {
            $script[] = $this->expand("REPLACE $table VALUES (1, <digit>, 1), (2, <digit>, 3), (3, <digit>, 2)");
        }
        array_map($writer->connection->query(...), $script);
        foreach (range(1, 12) as $step) {
            $reads = array_map(fn (): string => $this->expand($kinds), range(1, 12));
            array_map($reader->query(...), $reads);
            $script[] = $write = $this->expand(self::WRITES);
            errorOf(static fn () => $writer->execute($write));
            foreach ($reads as $read) {
                $rows = $reader->query($read);
                $isHit = lastQuery()->outcome === Outcome::Hit;
                [$this->reads, $this->hits] = [$this->reads + 1, $this->hits + (int) $isHit];
                if ($isHit && $rows !== uncached(static fn () => $reader->query($read))) {
                    echo "seed $seed, step $step: $read, after ", implode('; ', $script), "\n";

                    return;
                }
            }
        }
    }

    /** @param string|array<string, int> $template */
    private function expand(string|array $template): string
    {
        return $this->grammar->expand($template, [
            'digit' => fn (): string => (string) $this->grammar->between(1, 4),
            'table' => fn (): string => $this->expand('{part|part|part|part|shelf}'),
            'column' => fn (): string => $this->expand('{id|ref|qty}'),
            'either' => fn (): string => $this->expand('{NEW|OLD}.<column>'),
            'entry' => fn (): string => $this->expand('INSERT IGNORE trail (b, a) VALUES (NEW.<column>, NEW.<column>)'),
            'link' => fn (): string => $this->expand('p.{ref|ref|id} = s.{id|id|ref}{|| AND p.qty > 1| OR p.id = 1}'),
            'joined' => fn (): string => $this->expand(
                'FROM shelf s {LEFT |LEFT |LEFT |}JOIN part p ON p.{id|ref} = s.{id|ref}'
                    . '{||| LEFT JOIN shelf t ON t.{id|ref} = p.qty| JOIN shelf t ON t.id = p.qty}',
            ),
            'subquery' => fn (): string => $this->expand($this->grammar->pick(self::SUBQUERIES)),
        ]);
    }
}
