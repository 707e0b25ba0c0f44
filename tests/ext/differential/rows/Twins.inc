<?php

declare(strict_types=1);

namespace Differential\Rows;

/**
 * A write, and reads that lie close to the edge of one rule: some that the rule spares, and their twins, which it must
 * not. Reads and writes that are drawn apart meet there too seldom.
 */
final class Twins
{
    private const INSERT = 'INSERT IGNORE <t> (id, ref, name, note) VALUES (<absent>{| + 0}, <number>, <new>, <note>)';
    private const UPDATE = 'UPDATE <t> SET note = <note> WHERE id = <present>';
    private const DELETE = 'DELETE FROM <t> WHERE id = <present>';
    private const JOIN = 'SELECT x.id, x.ref, x.qty, y.note FROM <other> x';

    /** For each rule, its writes and its reads. In those, <t> is the written table. */
    private const RULES = [
        'a new parent' => [[self::INSERT], [
            self::JOIN . ' {LEFT |}JOIN <t> y ON y.{id|id|ref} = x.{id|ref}{| WHERE x.id IN (<number>, <number>)}',
            self::JOIN . ' {LEFT |}JOIN <t> y ON y.{id|ref} = x.{id|ref} WHERE x.id = {<absent>|<number>}',
            self::JOIN . ' LEFT JOIN <t> y ON y.id = x.{id|ref} WHERE y.note {> 0|IS NOT NULL}',
            self::JOIN . ' JOIN <t> y ON y.{ref|qty|own_<t>} = x.{ref|qty|own_<other>} WHERE x.id = <present>',
        ]],
        'a changed parent' => [[self::UPDATE, self::UPDATE, self::DELETE], [
            self::JOIN . ' {|LEFT |RIGHT }JOIN <t> y ON y.id = x.{id|ref} {WHERE|AND} x.id = <number>',
            self::JOIN . ' JOIN <t> y ON y.id = x.ref OR y.id = <present> WHERE x.id = <number>',
            self::JOIN . ' RIGHT JOIN <t> y ON y.id = x.{id|ref} AND x.id <> <present>',
            self::JOIN . ' LEFT JOIN <t> y ON y.id = x.{id|ref}{| WHERE y.note IS NULL}',
            'SELECT x.name, y.note FROM <other> x {|LEFT }JOIN <t> y ON y.name = x.name WHERE x.id = <number>',
        ]],
        'a list' => [[self::INSERT . '{|, (<number>, <number>, <word>, 1)}'], [
            'SELECT {*|note} FROM <t> WHERE id IN (<present>, {<absent>|<absent>|<present>|<number>})',
            'SELECT y.id, x.note FROM <t> y, <other> x WHERE y.id IN (<present>, {<absent>|<number>})',
            'SELECT * FROM <t> WHERE {id|ref} IN (<present>, <number>){| AND ref IN (<present>, <absent>)}',
        ]],
        'exists' => [[self::UPDATE], [
            'SELECT EXISTS (SELECT {*|*|note} FROM <t> WHERE {id = <present>|note = <note>}) AS e',
            'SELECT EXISTS (SELECT * FROM notes_of_<t> {INTERSECT|EXCEPT} SELECT <note>) AS e',
            'SELECT EXISTS (SELECT DISTINCT * FROM notes_of_<t> LIMIT 1 OFFSET {2|3|4}) AS e',
            'SELECT <note> IN (SELECT * FROM notes_of_<t>) AS e',
        ]],
        'a cascade' => [[self::DELETE], [
            'SELECT {*|id|COUNT(*) AS n} FROM <child> WHERE ref = {<present>|<present>|<number>}',
            'SELECT {*|id, ref|note} FROM {<child>|<grandchild>|<grandchild>}{|| WHERE ref IS NULL}',
        ]],
        'a cascade of a key' => [['UPDATE <t> SET id = <absent> WHERE id = <present>'], [
            'SELECT {*|COUNT(*) AS n} FROM <child> WHERE ref = {<present>|<absent>|<absent>|<number>}',
        ]],
        'a value' => [[
            'INSERT IGNORE INTO <t> (id, name, <typed>) VALUES (<absent>, <new>, <value>)',
            'UPDATE IGNORE <t> SET <typed> = <value> WHERE id = <present>',
            'UPDATE <t> SET note = <note> WHERE <typed> = <value>',
        ], [
            'SELECT id, note FROM <t> WHERE <typed> {= <value>|= <value>|IN (<value>, <another>)|= <another>}',
        ]],
        'another spelling' => [["UPDATE IGNORE <t> SET name = <cased>, day = '2023-02-29' WHERE id = <present>"], [
            'SELECT id, note FROM <t> WHERE name = <cased>',
            "SELECT id, note FROM <t> WHERE {name = <cased>|day = '0000-00-00'}",
        ]],
        'a view' => [[self::UPDATE, self::DELETE, self::INSERT], [
            'SELECT {*|note} FROM {swapped|shifted|first}_<t> WHERE {id|ref} = {<present>|<absent>|<number>}',
            'SELECT {*|id|COUNT(*) AS n} FROM {swapped|shifted|first|high|nested}_<t>',
            'SELECT id FROM high_<t>',
            'SELECT note FROM swapped_<t> WHERE ref = <absent>',
            'SELECT x.id, y.note FROM <t> x, nested_<t> y WHERE x.id <> <present> AND x.id = <number>',
        ]],
        'a schema' => [[self::UPDATE], [
            'SELECT <schema>.<t>.note FROM <schema>.<t> WHERE <schema>.<t>.id = {<present>|<number>}',
            'SELECT (SELECT SUM(note) FROM <t> WHERE <schema>_too.<t>.id = 1) AS n FROM <schema>_too.<t>',
        ]],
        'a trigger' => [[self::UPDATE, self::INSERT], [
            'SELECT {id|id, own_<t>|SUM(own_<t>) AS n} FROM <t>{| WHERE id = <present>| WHERE own_<t> = {3|4}}',
            'SELECT COUNT(*) AS n FROM audit',
        ]],
    ];

    /** For a transaction that is rolled back. Its reads no longer show the row that it has changed. */
    private const UNDONE = [[self::DELETE, self::DELETE, 'UPDATE <t> SET note = 0 WHERE id = <present>'], [
        'SELECT {*|id} FROM <t>{| WHERE note > 0| WHERE id = <present>}',
    ]];

    /** For a write that names only a key, so that its note needs the old row, from the database or its binlog. */
    private const BY_KEY = [[self::UPDATE, self::UPDATE, self::UPDATE, 'UPDATE <t> SET qty = 1 WHERE id = <present>'], [
        "SELECT SUM(note) AS n FROM <t> WHERE {<typed> = <value>|<typed> = <another>|state = 'new'}",
        'SELECT {SUM(note)|SUM(qty)} AS n FROM <t> WHERE {name = <cased>|ref = <number>|qty = {0|1}}',
    ]];

    public readonly Table $table;
    /** @var list<string> writes that come first, and give the row a child and a grandchild */
    private array $preparations = [];

    /** @var array{list<string>, list<string>} */
    private readonly array $templates;
    /** @var array<string, string|\Closure> */
    private readonly array $parts;

    /**
     * @param list<Table> $tables
     * @param ?int $turn the rules take turns; null for a write that will be undone, or is by key
     */
    public function __construct(
        private readonly Grammar $grammar,
        array $tables,
        string $schema,
        ?int $turn,
        bool $isByKey = false,
    ) {
        $rule = $turn === null ? '' : array_keys(self::RULES)[$turn % count(self::RULES)];
        $this->templates = self::RULES[$rule] ?? ($isByKey ? self::BY_KEY : self::UNDONE);
        $child = $grammar->pick(array_filter($tables, static fn (Table $table) => $table->parent !== null) ?: $tables);
        $grandchild = current(array_filter($tables, static fn (Table $table) => $table->parent === $child)) ?: $child;
        $cascades = str_starts_with($rule, 'a cascade');
        $this->table = $cascades ? $child->parent ?? $child : $grammar->pick($tables);
        $id = 20 + $turn;
        $this->preparations = !$cascades ? [] : [
            "INSERT IGNORE <child> (id, ref, name, note) VALUES ($id, <present>, 'c$turn', 1)",
            "INSERT IGNORE <grandchild> (id, ref, name, note) VALUES ($id + 50, $id, 'g$turn', 1)",
        ];
        if ($isByKey) {
            $this->preparations = [
                "UPDATE IGNORE <t> SET state = 'new', <typed> = <value>, name = <cased> WHERE id = <present>",
            ];
        }
        $typed = $grammar->pick(array_keys(Table::TYPED));
        $spellings = $grammar->pick(Table::TYPED[$typed]);
        $letter = $grammar->pick(['a', 'b', 'k']);
        $this->parts = [
            't' => $this->table->name,
            'other' => $grammar->pick($tables)->name,
            'child' => $child->name,
            'grandchild' => $grandchild->name,
            'schema' => $schema,
            'note' => (string) $grammar->between(1, 99),
            'new' => "'n{$grammar->between(1, 99)}'",
            'typed' => $typed,
            'value' => fn () => $grammar->oneOf($spellings),
            'another' => fn () => $grammar->valueFor($typed),
            'cased' => fn () => $grammar->oneOf([$letter, strtoupper($letter), "$letter "]),
        ];
    }

    /**
     * The SQL that makes what the reads name besides the tables.
     *
     * @param list<Table> $tables
     * @return list<string>
     */
    public static function surroundings(Grammar $grammar, array $tables, string $schema): array
    {
        $statements = ['CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY)'];
        foreach (array_column($tables, 'name') as $t) {
            array_push(
                $statements,
                "CREATE TABLE {$schema}_too.$t AS SELECT 1 AS id",
                "CREATE VIEW notes_of_$t AS SELECT note FROM $t",
                "CREATE VIEW swapped_$t (id, ref, note) AS SELECT ref, id, note FROM $t",
                "CREATE VIEW high_$t AS SELECT id FROM $t WHERE note > 50",
                "CREATE VIEW shifted_$t AS SELECT id + 1 AS id, ref, note FROM $t",
                "CREATE VIEW first_$t AS SELECT id, ref, note FROM $t ORDER BY note, id, ref LIMIT 2",
                "CREATE VIEW nested_$t AS SELECT * FROM swapped_$t",
            );
            if ($grammar->chance(30)) {
                $statements[] = $grammar->expand("CREATE TRIGGER on_$t {"
                    . "BEFORE UPDATE ON $t FOR EACH ROW SET NEW.own_$t = OLD.own_$t % 4 + 1|"
                    . "AFTER {INSERT|UPDATE} ON $t FOR EACH ROW INSERT INTO audit VALUES ()}");
            }
        }

        return $statements;
    }

    /** @return list<array{string, list<scalar|null>}> */
    public function preparations(): array
    {
        return array_map($this->finish(...), $this->preparations);
    }

    /** @return array{string, list<scalar|null>} */
    public function write(): array
    {
        return $this->finish($this->grammar->pick($this->templates[0]));
    }

    /** It has yet to be finished. */
    public function read(): string
    {
        return $this->grammar->expand($this->grammar->pick($this->templates[1]), $this->parts);
    }

    /** @return array{string, list<scalar|null>} */
    private function finish(string $template): array
    {
        return $this->grammar->finish($this->grammar->expand($template, $this->parts));
    }
}
