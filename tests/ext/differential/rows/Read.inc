<?php

declare(strict_types=1);

namespace Differential\Rows;

/**
 * A random SELECT with only one right answer: a LIMIT comes with a total order, and no text stands for a group, since
 * the server may choose any of its spellings.
 */
final class Read
{
    private const AGGREGATES = 'COUNT(*)|COUNT(<any>)|SUM(<note>)|MAX(<any>)|MIN(<note>)|COUNT(DISTINCT <any>)';
    private const JOINS = '{JOIN|JOIN|INNER JOIN|LEFT JOIN|LEFT JOIN|LEFT OUTER JOIN|RIGHT JOIN|STRAIGHT_JOIN}';
    private const LIMITS = '{| LIMIT 1| LIMIT 2| LIMIT 0, 2| LIMIT 1, 2| LIMIT 1 OFFSET 2}';

    public readonly string $sql;
    /** @var list<scalar|null> */
    public readonly array $parameters;
    /** Whether its rows have only one right order. */
    public bool $isOrdered = false;

    /** @param list<Table> $tables */
    public function __construct(private readonly Grammar $grammar, private readonly array $tables, ?Twins $twins)
    {
        $kind = $grammar->weighted([
            'lookUp' => 8, 'rows' => 9, 'page' => 4, 'orphans' => 2, 'aggregate' => 4, 'groups' => 3, 'nested' => 3,
            'union' => 1, 'special' => 2, 'search' => $grammar->table($tables)->isSearchable ? 10 : 0,
        ]);
        [$this->sql, $this->parameters] = $grammar->finish($twins?->read() ?? $this->$kind());
    }

    /** What an ORM sends. */
    private function lookUp(): string
    {
        $scope = $this->scope(1);
        $where = $scope->equality($this->grammar->pick(['id', 'ref', 'ref', 'name', 'name', 'qty']));

        return "SELECT {$this->outputs($scope)} FROM {$scope->source()} WHERE $where{$this->order($scope, 30)}";
    }

    /** Without the relevance, which rests on estimates that change by themselves. */
    private function search(): string
    {
        $scope = $this->scope(1);

        return $this->grammar->expand(
            'SELECT {id|id, note|COUNT(*) AS n|*} FROM <source>'
                . ' WHERE MATCH ({title|body}) AGAINST (<text> IN BOOLEAN MODE){|| AND <equality>}',
            [
                'source' => $scope->source(),
                'text' => $this->grammar->valueFor('title'),
                'equality' => $scope->equality(...),
            ],
        );
    }

    private function rows(): string
    {
        $scope = $this->scope();
        $option = $this->grammar->chance(12) ? ' SQL_CALC_FOUND_ROWS' : '';

        return "SELECT$option {$this->outputs($scope)} {$this->body($scope)}{$this->order($scope, 50)}";
    }

    /** A few of many rows, so that most writes are to rows that it does not show. */
    private function page(): string
    {
        $scope = $this->scope(1);

        return $this->expand('SELECT {||SQL_CALC_FOUND_ROWS }* FROM <source>{| WHERE <note> > 20}<order>', $scope, [
            'source' => $scope->source(),
            'order' => $this->order($scope, 100, '{ LIMIT 1| LIMIT 2| LIMIT 2, 1| LIMIT 2 OFFSET 3}'),
        ]);
    }

    /** Rows that the result does not show keep others out of it. */
    private function orphans(): string
    {
        $tables = ['x' => $this->grammar->pick($this->tables), 'y' => $this->grammar->table($this->tables)];
        $scope = new Scope($this->grammar, $this->tables, $tables);

        return $this->grammar->expand(
            'SELECT x.id AS x, y.* FROM {<x> LEFT JOIN <y>|<y> RIGHT JOIN <x>} ON y.{id|id|ref} = x.{id|ref}'
                . ' WHERE y.id IS NULL{|| OR <equality>}',
            ['x' => $scope->source('x'), 'y' => $scope->source('y'), 'equality' => $scope->equality(...)],
        );
    }

    private function aggregate(): string
    {
        $scope = $this->scope();
        $alone = $this->scope(1);

        return $this->grammar->chance(40)
            ? $this->expand('SELECT <aggregate> AS a FROM <source> WHERE <key>{|| HAVING a > 0}', $alone, [
                'source' => $alone->source(),
                'key' => $alone->equality($this->grammar->pick(['id', 'id', 'name'])),
            ])
            : $this->expand('SELECT <aggregate> AS a{|, <aggregate> AS b} <body>', $scope);
    }

    private function groups(): string
    {
        $scope = $this->scope();

        return $this->expand([
            'SELECT <group> AS g, <aggregate> AS a <body> GROUP BY {<group>|1|g}{|| HAVING a > 1| HAVING g = 2}' => 4,
            'SELECT <group> AS g, <aggregate> AS a <body> GROUP BY <group> ORDER BY {a|2} DESC, 1 LIMIT 2' => 2,
            'SELECT <group> AS g, <aggregate> AS a <body> GROUP BY <group> WITH ROLLUP' => 1,
            'SELECT <aggregate> AS a <body> GROUP BY <group>' => 1,
            'SELECT <id> AS id <body> GROUP BY <id>{| HAVING COUNT(*) > 1| HAVING MAX(<note>) > 50}' => 2,
            'SELECT <id> AS id <body> GROUP BY <id> ORDER BY {1|1 DESC|MAX(<note>), 1} LIMIT {2|1, 2}' => 2,
            'SELECT <id> AS id, <aggregate> AS a <body> GROUP BY <id>{| ORDER BY a, 1 LIMIT 2}' => 3,
            'SELECT DISTINCT <group> AS g{|, <any> AS h} <body>' => 2,
        ], $scope, ['group' => $scope->numberColumn(), 'id' => $scope->column('id')]);
    }

    /** Derived tables, views and common table expressions, which rename columns and hide tables. */
    private function nested(): string
    {
        $scope = $this->scope(1);
        $other = $this->grammar->pick($this->tables)->name;

        return $this->expand([
            'SELECT {*|d.id|COUNT(*) AS n} FROM (SELECT <list> <body>) d{| WHERE <outer>}' => 4,
            'SELECT * FROM (SELECT <list> FROM <source> ORDER BY 3, 2, 1 LIMIT 3) d WHERE <outer>' => 1,
            'SELECT * FROM (SELECT <any> AS id, COUNT(*) AS ref <body> GROUP BY 1) d WHERE <outer>' => 1,
            "SELECT o.id AS o, d.* FROM $other o <join> (SELECT <list> <body>) d ON d.ref = o.id AND <outer>" => 2,
            "WITH {d|$other} AS (SELECT <list> <body>) SELECT * FROM {d|$other} d WHERE <outer>" => 1,
            'SELECT * FROM swapped_t1 d WHERE <outer>' => 1,
        ], $scope, [
            'list' => fn () => $this->expand('<any> AS id, <any> AS ref, <note> AS note', $scope),
            'outer' => fn () => $this->grammar->expand('d.{id|ref} = <number>'),
            'source' => $scope->source(),
            'join' => $this->grammar->expand(self::JOINS),
        ]);
    }

    private function union(): string
    {
        $part = fn () => $this->expand('SELECT <id> AS id, <note> AS note <body>', $scope = $this->scope(1), [
            'id' => $scope->column('id'),
        ]);

        return $this->grammar->expand([
            '<part> {UNION|UNION ALL|UNION ALL|EXCEPT|INTERSECT} <part>' => 2,
            '(<part>) UNION ALL (<part>) ORDER BY {2, 1|id, note} LIMIT 3' => 1,
            '(<part> ORDER BY 2, 1 LIMIT 1) UNION (<part>)' => 1,
        ], ['part' => $part]);
    }

    /** Results that show a row's key, and still depend on rows that they do not show. */
    private function special(): string
    {
        $scope = $this->scope(1);
        $inner = $scope->inner();

        return $this->expand([
            'SELECT id, {SUM(note) OVER ()|RANK() OVER (ORDER BY note)|COUNT(*) OVER (PARTITION BY ref)} w <body>' => 2,
            'SELECT id, (SELECT {COUNT(*)|MAX(note)} FROM <inner> WHERE <where>) AS n <body>' => 3,
            'SELECT id, note AS n <body> HAVING n > 50' => 2,
            'SELECT ref AS id, id AS ref, note <body>{| HAVING id = 2}' => 2,
            'SELECT {id + 1|-id|qty} AS id, note <body>' => 1,
            'SELECT id, note <body> AND note = (SELECT MAX(note) FROM <same>)' => 1,
        ], $scope, [
            'inner' => $inner->source(),
            'where' => $inner->condition(...),
            'same' => current($scope->tables)->name,
        ]);
    }

    /**
     * @param string|array<string, int> $template
     * @param array<string, string|\Closure> $parts
     */
    private function expand(string|array $template, Scope $scope, array $parts = []): string
    {
        return $this->grammar->expand($template, $parts + [
            'any' => $scope->numberColumn(...),
            'note' => fn () => $scope->column('note'),
            'body' => fn () => $this->body($scope),
            'aggregate' => fn () => $this->expand('{' . self::AGGREGATES . '}', $scope),
        ]);
    }

    /** An alias is sometimes another table's name. */
    private function scope(?int $count = null): Scope
    {
        $count ??= $this->grammar->pick([1, 1, 1, 2, 2, 2, 3]);
        $tables = [];
        foreach (array_slice(['x', 'y', 'z'], 0, $count) as $alias) {
            $table = $this->grammar->table($this->tables);
            $name = $this->grammar->chance(10) ? $this->grammar->pick($this->tables)->name : $table->name;
            $tables[isset($tables[$name]) || $this->grammar->chance(50) ? $alias : $name] = $table;
        }

        return new Scope($this->grammar, $this->tables, $tables);
    }

    private function body(Scope $scope): string
    {
        $aliases = array_keys($scope->tables);
        $from = $scope->source();
        foreach (array_slice($aliases, 1, null, true) as $index => $alias) {
            $joined = new Scope($this->grammar, $this->tables, array_slice($scope->tables, 0, $index + 1));
            $earlier = $this->grammar->pick(array_slice($aliases, 0, $index));
            $from = $this->grammar->expand([
                '<from> <join> <source> ON <link>' => 5,
                '<from> <join> <source> ON {<link> AND <more>|(<more> AND <link>)|<more>}' => 5,
                '<from> {|LEFT |RIGHT }JOIN <source> USING ({id|ref|qty|id, ref})' => 2,
                '<source> {|LEFT |RIGHT }JOIN (<from>) ON <link>{| AND <more>}' => $index - 1,
                '<from>{,| CROSS JOIN| NATURAL LEFT JOIN} <source>' => (int) (count($aliases) === 2),
            ], [
                'from' => $from,
                'join' => $this->grammar->expand(self::JOINS),
                'source' => $scope->source($alias),
                'link' => $this->grammar->expand("$alias.{id|ref|ref} = $earlier.{id|id|ref|qty}"),
                'more' => $joined->condition(...),
            ]);
        }

        return "FROM $from WHERE " . ($this->grammar->chance(12) ? '1' : $scope->condition());
    }

    private function outputs(Scope $scope): string
    {
        if ($this->grammar->chance(45)) {
            return $this->grammar->pick(['*', $this->grammar->pick(array_keys($scope->tables)) . '.*']);
        }
        $outputs = [];
        foreach ($this->grammar->some(['id', 'id', 'note', 'name', 'ref', 'qty', 'twice', 'touched'], 1, 4) as $name) {
            $outputs[] = $scope->column($name) . ' AS c' . count($outputs);
        }

        return implode(', ', $outputs);
    }

    /** Nothing, if a table has no key to break ties with. */
    private function order(Scope $scope, int $percent, string $limits = self::LIMITS): string
    {
        if (!$this->grammar->chance($percent) || in_array([], array_column($scope->tables, 'key'), true)) {
            return '';
        }
        $terms = [$this->expand('{<any>|<note>|1|2|c0|c1|c1 + 0|<any> = <number>}{| DESC}', $scope)];
        foreach ($scope->tables as $alias => $table) {
            array_push($terms, ...array_map(static fn (string $column) => "$alias.$column", $table->key));
        }
        $this->isOrdered = true;

        return ' ORDER BY ' . implode(', ', array_slice($terms, (int) $this->grammar->chance(25)))
            . $this->grammar->expand($limits);
    }
}
