<?php

declare(strict_types=1);

namespace Differential\Rows;

/** A random INSERT, REPLACE, UPDATE or DELETE. It may well fail, or change nothing. */
final class Write
{
    /** What an ORM sends. These mostly do change a row, and are understood, so they put the rules to work. */
    private const PLAIN_KINDS = [
        'UPDATE <table> SET <assignments> WHERE id = <present>' => 4,
        'UPDATE <table> SET id = <absent> WHERE id = <present>' => 1,
        'UPDATE <table> SET <rekey> WHERE id = <present>' => 1,
        'DELETE FROM <table> WHERE id = <present>' => 4,
        'INSERT INTO <table> (id, ref, name, note) VALUES (<absent>, <number>, <name>, <note>)' => 5,
    ];
    private const KINDS = [
        'UPDATE <table> SET <assignments> WHERE <key>' => 12,
        'UPDATE {|IGNORE }<aliased> SET <assignments> WHERE <where>{||| ORDER BY id DESC LIMIT 1}' => 14,
        'UPDATE {|IGNORE }<table> SET <assignments>' => 1,
        'UPDATE <table> SET <move>' => 6,
        'UPDATE {|IGNORE }<table> SET <rekey> WHERE <key>' => 4,
        'DELETE FROM <table> WHERE <key>' => 4,
        'DELETE {|IGNORE }FROM <table> WHERE <where>{| LIMIT 1| ORDER BY note LIMIT 2}' => 4,
        'INSERT {|IGNORE }INTO <table> <rows>' => 16,
        'INSERT {|IGNORE }INTO <table> <rows> ON DUPLICATE KEY UPDATE <upsert>' => 10,
        'REPLACE INTO <table> <rows>' => 6,
        '{INSERT IGNORE|REPLACE} <table> (id, ref, name, note) SELECT ref, id, name, qty FROM <other> LIMIT 2' => 1,
        '{INSERT IGNORE|REPLACE} <table> (id, ref, name) SELECT {id + 1|<number>}, <number>, <word> FROM <other>' => 1,
        'INSERT <table> (id, qty) SELECT <number>, <number> FROM <other> o ON DUPLICATE KEY UPDATE note = o.qty' => 1,
        '<joined>' => 7,
        '<dialect>' => 8,
    ];
    private const MARIADB_KINDS = [
        'DELETE FROM <table> WHERE {<key>|id = <present>} RETURNING id' => 1,
        '{INSERT|REPLACE} INTO <table> <rows> RETURNING id' => 1,
    ];
    private const MYSQL_KINDS = [
        'INSERT INTO <table> (id, name) VALUES (<number>, <word>) AS n ON DUPLICATE KEY UPDATE ref = n.id' => 1,
        'INSERT <table> (id, ref) VALUES (<number>, <number>) AS n (ref, id) ON DUPLICATE KEY UPDATE ref = n.ref' => 1,
        'WITH k AS (SELECT <number> AS id) UPDATE <table> SET note = note + 1 WHERE id IN (SELECT id FROM k)' => 1,
    ];
    private const JOINED_KINDS = [
        'UPDATE {|IGNORE }<x> {JOIN|LEFT JOIN|RIGHT JOIN} <y> ON <on> SET <set>{|, <set>} WHERE <where>' => 4,
        'UPDATE <x>, <y> SET <set>, <set> WHERE x.id = y.ref AND <where>' => 1,
        'DELETE {x|y|x, y} FROM <x> {JOIN|LEFT JOIN} <y> ON <on> WHERE <where> AND <key>' => 2,
        'DELETE FROM {x|y} USING <x> JOIN <y> USING (ref) WHERE <key>' => 1,
    ];
    private const SET_COLUMNS = ['note' => 8, 'qty' => 5, 'ref' => 5, 'name' => 4, 'id' => 2, 'own' => 2];

    public readonly Table $table;
    public readonly string $sql;
    /** @var list<scalar|null> */
    public readonly array $parameters;

    /** @param list<Table> $tables */
    public function __construct(private readonly Grammar $grammar, private readonly array $tables, bool $isMariaDb)
    {
        $this->table = $grammar->table($tables);
        $name = $this->table->name;
        $scope = new Scope($grammar, $tables, [$name => $this->table]);
        $parts = [
            'table' => $scope->source(),
            'aliased' => $grammar->chance(5) ? "$name AS $name" : $name,
            'other' => $grammar->pick($tables)->name,
            'key' => fn () => $this->byKey($scope),
            'where' => $scope->condition(...),
            'assignments' => fn () => $this->several(fn () => $this->assignment($scope), [1, 1, 2, 3]),
            'upsert' => fn () => $this->several(fn () => $this->assignment($scope, isUpsert: true), [1, 1, 2]),
            'move' => fn () => $this->move($scope),
            'rekey' => $this->rekey(...),
            'name' => fn () => $grammar->chance(30) ? $grammar->word() : "'n{$grammar->between(1, 99)}'",
            'note' => fn () => $grammar->valueFor('note'),
            'rows' => $this->rows(...),
            'joined' => $this->joined(...),
        ];
        $parts['dialect'] = fn () => $grammar->expand($isMariaDb ? self::MARIADB_KINDS : self::MYSQL_KINDS, $parts);
        $kinds = $grammar->chance(45) ? self::PLAIN_KINDS : self::KINDS;
        if ($this->table->isSearchable && $grammar->chance(30)) {
            $kinds = "UPDATE <table> SET {title|body} = {$grammar->valueFor('title')} WHERE id = <present>";
        }
        [$this->sql, $this->parameters] = $grammar->finish($grammar->expand($kinds, $parts));
    }

    private function byKey(Scope $scope): string
    {
        $columns = $this->grammar->chance(75) ? $this->table->key : [];

        return implode(' AND ', array_map($scope->equality(...), $columns ?: [$this->grammar->pick(['id', 'name'])]));
    }

    /** Takes rows from one value of a column to another. */
    private function move(Scope $scope): string
    {
        $column = $this->grammar->pick(['id', 'ref', 'name', 'qty']);

        return "$column = {$this->grammar->valueFor($column)} WHERE {$scope->equality($column)}";
    }

    /** Gives a row another primary key, in some of its columns or in all. */
    private function rekey(): string
    {
        $columns = $this->grammar->some($this->table->key ?: ['id'], 1, 2);
        $assign = fn (string $column) => $this->grammar->expand("$column = {<value>|<value>|$column + 1}", [
            'value' => fn () => $this->grammar->valueFor($column),
        ]);

        return implode(', ', array_map($assign, $columns));
    }

    private function assignment(Scope $scope, bool $isUpsert = false): string
    {
        $column = $this->grammar->weighted(self::SET_COLUMNS);

        return $this->grammar->expand([
            '<column> = <value>' => 14,
            '<column> = {<column> + 1|<any>|<value> + <any>|IF(<any> = <number>, <value>, <column>)}' => 4,
            '<column> = {NULL|DEFAULT|<column>}' => 2,
            '<column> = <value>, <column> = <value>' => 1,
            '<column> = VALUES({<column>|<column>|<any>})' => $isUpsert ? 14 : 0,
            'id = LAST_INSERT_ID({id|id + 1|3})' => (int) (count($scope->tables) === 1),
        ], [
            'column' => $scope->column($column),
            'value' => fn () => $this->grammar->valueFor($column),
            'any' => $scope->numberColumn(...),
        ]);
    }

    private function rows(): string
    {
        $columns = $this->grammar->some($this->table->settable, 3, 6);
        $value = fn (string $column) => $this->grammar->chance($column === 'id' ? 20 : 6)
            ? $this->grammar->pick(['NULL', 'NULL', 'DEFAULT', '0', "'0'", "''", 'qty'])
            : $this->grammar->valueFor($column);
        if ($this->grammar->chance(15)) {
            return 'SET ' . implode(', ', array_map(fn (string $column) => "$column = {$value($column)}", $columns));
        }
        if ($this->grammar->chance(10)) {
            return 'VALUES (' . implode(', ', array_map($value, $this->table->settable)) . ', DEFAULT, DEFAULT)';
        }
        $row = fn () => '(' . implode(', ', array_map($value, $columns)) . ')';

        return '(' . implode(', ', $columns) . ') VALUES ' . $this->several($row, [1, 1, 1, 2, 3]);
    }

    private function joined(): string
    {
        $tables = ['x' => $this->table, 'y' => $this->grammar->pick($this->tables)];
        $scope = new Scope($this->grammar, $this->tables, $tables);

        return $this->grammar->expand(self::JOINED_KINDS, [
            'x' => $scope->source('x'),
            'y' => $scope->source('y'),
            'on' => fn () => $this->grammar->expand('x.{id|ref} = y.{id|ref}{|| AND <more>}', [
                'more' => $scope->equality(...),
            ]),
            'set' => fn () => $this->assignment($scope),
            'where' => $scope->condition(...),
            'key' => fn () => $scope->equality('id'),
        ]);
    }

    /** @param list<int> $counts */
    private function several(\Closure $one, array $counts): string
    {
        return implode(', ', array_map(static fn () => $one(), range(1, $this->grammar->pick($counts))));
    }
}
