<?php

declare(strict_types=1);

namespace Differential\Rows;

/** The tables that one query block can name, and random conditions on them. */
final class Scope
{
    private const COLUMNS = [
        'id' => 8, 'ref' => 5, 'name' => 6, 'qty' => 3, 'own' => 2, 'twice' => 1, 'code' => 1, 'state' => 1, 'day' => 1,
    ];

    /** A condition that names the values of a column. */
    private const EQUALITIES = [
        '<column> = <value>' => 16,
        '<value> = <column>' => 2,
        '<column> IN (<value>{|, <value>|, <value>, <value>})' => 5,
        '(<column> = <value> OR <column> {= <value>|IN (<value>)|IS NULL})' => 2,
        '<column> <=> {<value>|NULL}' => 1,
    ];

    /** Most of these look like an equality, and are none. */
    private const OTHERS = [
        '<column> IS {|NOT }NULL' => 3,
        '<column> {<|>|>=|<>|!=} <value>' => 4,
        '<column> {|NOT }BETWEEN <value> AND <value>' => 1,
        '<column> BETWEEN <value> AND <equality>' => 1,
        '{NOT |NOT NOT |!}{<equality>|(<equality> AND <equality>)}' => 2,
        '<column> NOT IN (<value>, <value>)' => 1,
        '<equality> {OR|OR|XOR} <equality>' => 3,
        '<equality> <pipes> <equality>' => 1,
        '(<equality> AND <equality> OR <equality>{| AND <equality>})' => 3,
        '<column> = <value> {= 0|IS FALSE|IS NOT TRUE|IS NULL|<> 1|+ 1|IN (0)}' => 2,
        '{1 + |-|0 = |BINARY }<column> = <value>' => 2,
        '{ABS|LOWER|COALESCE}(<column>) = <value>' => 1,
        '<column> {= <any>|IN (<value>, <any>)}' => 2,
        '(<column>, <any>) {= (<value>, <number>)|IN ((<value>, <number>), (<value>, <number>))}' => 1,
        '<column> {|NOT }LIKE {<word>|\'a%\'}' => 1,
        'CASE WHEN <equality> AND <equality> AND 1 THEN 0 ELSE 1 END' => 1,
        "IF(<equality>, 0, 1)" => 1,
        "<touched> > '2020-06-01'" => 1,
        '{1|1 = 1}' => 1,
    ];

    private const SUBQUERIES = [
        '<column> {|NOT }IN (SELECT <inner> FROM <table> WHERE <where>)' => 3,
        '{|NOT }EXISTS (SELECT {1|*} FROM <table> WHERE <inner> = <column> AND <where>)' => 3,
        '{|NOT }EXISTS (SELECT {1|*} FROM <table> WHERE <where>)' => 1,
        '<column> {=|>} (SELECT {MAX|MIN|COUNT}(<inner>) FROM <table> WHERE <where>)' => 2,
        '<column> {= ANY|>= ALL} (SELECT <inner> FROM <table> WHERE <where>)' => 1,
    ];

    /**
     * @param list<Table> $all
     * @param array<string, Table> $tables by alias
     */
    public function __construct(
        private readonly Grammar $grammar,
        private readonly array $all,
        public readonly array $tables,
        private readonly ?self $outer = null,
    ) {
    }

    /** One table, which a subquery of this block reads. Its alias may hide one of this block's. */
    public function inner(): self
    {
        $table = $this->grammar->pick($this->all);
        $alias = $this->grammar->pick([$table->name, 's', 's', array_key_first($this->tables)]);

        return new self($this->grammar, $this->all, [$alias => $table], $this);
    }

    /** How a FROM clause names one of the tables, by default the first. */
    public function source(?string $alias = null): string
    {
        $alias ??= array_key_first($this->tables);
        $name = $this->tables[$alias]->name;

        return $this->grammar->expand("{{$name}|$name|`$name`}" . ($alias === $name ? '' : " {|AS }$alias"));
    }

    /** A column, qualified where it must be and sometimes where it need not. */
    public function column(?string $column = null, ?string $alias = null): string
    {
        $alias ??= $this->grammar->pick(array_keys($this->tables));
        $column ??= $this->grammar->weighted(self::COLUMNS);
        $table = $this->tables[$alias];
        $isOwn = $column === 'own' || str_starts_with($column, 'own_');
        $column = $isOwn ? "own_$table->name" : $column;
        $isUnique = $isOwn ? count(array_keys($this->tables, $table, true)) === 1 : count($this->tables) === 1;
        $spelled = $this->grammar->pick([$column, $column, $column, "`$column`", strtoupper($column)]);

        return $isUnique && $this->grammar->chance(70) ? $spelled : "$alias.$spelled";
    }

    /** A column whose equal values are also the same bytes, so that any of a group can stand for it. */
    public function numberColumn(?string $alias = null): string
    {
        return $this->column($this->grammar->pick(['id', 'ref', 'ref', 'qty', 'own', 'twice']), $alias);
    }

    public function equality(?string $column = null, ?string $alias = null): string
    {
        return $this->grammar->expand(self::EQUALITIES, $this->parts($column, $alias));
    }

    /** What follows WHERE or ON. */
    public function condition(): string
    {
        $terms = array_map(fn () => $this->term(), range(1, $this->grammar->pick([1, 1, 1, 2, 2, 3])));

        return implode($this->grammar->chance(3) ? ' && ' : ' AND ', $terms);
    }

    private function term(): string
    {
        if ($this->outer !== null && $this->grammar->chance(20)) {
            return $this->outer->equality($this->grammar->pick(['own', null]));
        }
        if ($this->grammar->chance(72)) {
            return $this->equality();
        }
        if ($this->outer?->outer !== null || $this->grammar->chance(75)) {
            return $this->grammar->expand(self::OTHERS, $this->parts());
        }
        $inner = $this->inner();

        return $this->grammar->expand(self::SUBQUERIES, [
            'column' => $this->numberColumn(),
            'inner' => $inner->numberColumn(),
            'table' => $inner->source(),
            'where' => $inner->condition(),
        ]);
    }

    /** @return array<string, string|\Closure> */
    private function parts(?string $column = null, ?string $alias = null): array
    {
        $column ??= $this->grammar->weighted(self::COLUMNS);

        return [
            // Each mention may be of another table: `a.id = 1 OR b.id = 2` says nothing of either.
            'column' => fn () => $this->column($column, $alias),
            'value' => fn () => $this->grammar->valueFor($column),
            'equality' => $this->equality(...),
            'any' => $this->numberColumn(...),
            'touched' => fn () => $this->column('touched'),
            'pipes' => '||',
        ];
    }
}
