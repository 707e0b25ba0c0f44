<?php

namespace Differential;

use Random\Randomizer;

/**
 * Random SQL over two schemas, `a` and `b`, that hold the same names: tables t1 to t4, views v1 to v3, and routines.
 * Every table and view has the columns id, p (a parent's id), v and s, so any of them fits any template.
 *
 * In a template, {a|b} is a choice, <name> is one of PARTS, and ? is bound to a row's id.
 */
final class Statements
{
    public const SCHEMAS = ['a', 'b'];
    public const TABLES = ['t1', 't2', 't3', 't4'];
    public const VIEWS = ['v1', 'v2', 'v3'];

    private const PARTS = [
        'in' => '{||a.|b.|`a`.|b . }',
        'table' => '<in>{t1|t2|t3|t4|`t1`|`t4`}',
        'view' => '<in>{v1|v2|v3}',
        'source' => '{<table>|<table>|<view>}',
        'target' => '{<table>|<table>|<table>|<table>|<view>}',
        'id' => '{1|2|3|4|5|6}',
        'row' => "(<id>, {<id>|NULL}, <new>, {'x'|'é'|'it''s'})",
        'gap' => "{ | | |\n|/* FROM t1 */| -- ' \n| # `\n|/*!99999 , t2 */ |/*!40101 */}",
    ];

    public const READS = [
        'SELECT * FROM<gap><source>',
        'SELECT<gap>id, v, s FROM <source> WHERE id <> ?',
        'SELECT COUNT(*) AS n, SUM(v) AS total, AVG(v) AS mean FROM <source>',
        'SELECT x.id, x.v, y.v AS w FROM <source> x {JOIN|LEFT JOIN|STRAIGHT_JOIN}<gap><source> y ON x.id = y.id',
        'SELECT t1.v, t2.v AS w FROM (<source> t1,<gap><source> AS t2) WHERE t1.id = t2.id',
        'SELECT x.v, y.v AS w FROM <table> x USE INDEX FOR ORDER BY (PRIMARY), <source> y WHERE x.id = y.id',
        'SELECT id, (SELECT SUM(v) FROM <source>) AS total FROM <source> WHERE id IN (?, ?, ?)',
        'SELECT v FROM <source> x WHERE {NOT |}EXISTS (SELECT 1 FROM <source> y WHERE y.v > x.v AND y.id = x.id)',
        '(SELECT id, v FROM <source>) UNION {ALL |}(SELECT id, v FROM <source>)',
        'WITH t1 AS (SELECT id, v FROM <source>) SELECT t1.v, y.v AS w FROM t1 JOIN <source> y USING (id)',
        'SELECT d.v FROM (SELECT v, id FROM <source>) d /*! JOIN <source> y ON y.v > d.v AND y.id = d.id */',
        'SELECT id, RANK() OVER (ORDER BY v) AS place, FROM_UNIXTIME(v) AS moment FROM <source>',
        'SELECT "v" AS quoted, v || 1 AS piped, v / 7 AS share FROM <source> ORDER BY id',
        "SELECT TRIM('x' FROM s) AS s, 'UPDATE t1 SET v = 0' AS words, v FROM <source>",
    ];

    /** Reads that run stored code, which the cache may take for a write. */
    public const CALLING_READS = ['SELECT <in>total() AS total', 'SELECT * FROM <in>totalled'];

    public const WRITES = [
        'INSERT {IGNORE |IGNORE INTO |INTO }<target> (id, p, v, s) VALUES <row>, <row>',
        'INSERT IGNORE INTO <table> (id, p, v, s) VALUES <row>, <row>, <row>, <row>',
        'INSERT INTO <target> (id, p, v, s) VALUES <row> ON DUPLICATE KEY UPDATE {v = <new>|id = ?}',
        'INSERT IGNORE <table> (id, v) SELECT id, v FROM <source>',
        'REPLACE <target> SET id = ?, v = <new>',
        'UPDATE<gap><target> SET v = <new> WHERE id <> ?',
        'UPDATE {IGNORE |}<target> SET {id|`ID`|p} = ? WHERE id = ?',
        'UPDATE <in>{t1|t2} SET id = id + 1 WHERE id < 9 ORDER BY id DESC',
        'UPDATE IGNORE <table> SET id = 7 - id, v = <new> ORDER BY id',
        'UPDATE <target> x JOIN <table> AS t1 USING (id) SET {x.v|t1.v|x.v = 0, t1.v} = <new>',
        'UPDATE <target> x, (SELECT MAX(id) AS top FROM <source>) y SET v = <new> WHERE id <= top',
        '/*! UPDATE <target> */ SET v = <new>',
        'DELETE FROM<gap><target> WHERE id = ?',
        'DELETE {x|y.*|x, y} FROM <table> x JOIN <table> y USING (id) WHERE id = ?',
        'DELETE FROM t1 USING <table> t2, <table> t1 WHERE t1.id = t2.p',
        'CALL <in>work(?)',
        '{SELECT|DO|SET @result =} <in>bump(?)',
        'SELECT * FROM <in>bumping',
    ];

    public const MARIADB_WRITES = [
        'SET STATEMENT max_statement_time = 60 FOR UPDATE <target> SET v = <new>',
        'ANALYZE UPDATE <target> SET v = <new>',
        'DELETE FROM <table> WHERE id = ? RETURNING id, v',
        'BEGIN NOT ATOMIC UPDATE <target> SET v = <new>; END',
        "EXECUTE IMMEDIATE 'UPDATE <target> SET v = <new>'",
    ];

    public const MYSQL_WRITES = [
        'WITH c AS (SELECT 1 AS one) UPDATE <target> x, c SET x.v = <new>',
        'INSERT INTO <table> (id, p, v, s) VALUES <row> AS fresh ON DUPLICATE KEY UPDATE v = fresh.v',
        'UPDATE /*+ NO_ICP(x) */ <target> x SET v = <new>',
    ];

    /** Each of SESSION_CHANGES can change its result. */
    public const SENSITIVE_READ = 'SELECT s, "v" AS quoted, v || 1 AS piped, v / 7, FROM_UNIXTIME(v) FROM t1';

    public const SESSION_CHANGES = [
        'USE {a|b|`a`|`b`}',
        "SET {time_zone|SESSION time_zone|@@time_zone} = '+0{0|2}:00'",
        "SET time_zone = CONCAT('+0', {0|2}, ':00')",
        'SET NAMES {latin1|utf8mb4|utf8mb4}',
        "SET sql_mode = {DEFAULT|'ANSI_QUOTES'|'PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES'}",
        'SET {div_precision_increment|sql_select_limit} = {2|DEFAULT}',
        'SET SESSION TRANSACTION ISOLATION LEVEL {READ UNCOMMITTED|READ COMMITTED|REPEATABLE READ}',
        "CALL <in>set_zone('+0{0|2}:00')",
        'CREATE TEMPORARY TABLE <table> (PRIMARY KEY (id)) SELECT 1 AS id, 1 AS p, <new> AS v, 1 AS s',
        'DROP TEMPORARY TABLE IF EXISTS t1, t2, t3, t4',
    ];

    private int $serial = 100;

    public function __construct(private readonly Randomizer $random)
    {
    }

    /** @return list<string> every table with its schema */
    public static function tables(): array
    {
        return array_merge(...array_map(fn ($table) => ["a.$table", "b.$table"], self::TABLES));
    }

    public function chance(int $percent): bool
    {
        return $this->random->getInt(1, 100) <= $percent;
    }

    public function pick(array $choices): mixed
    {
        return array_values($choices)[$this->random->getInt(0, count($choices) - 1)];
    }

    /** Expands a template. <new> is a number that has not been used before. */
    public function text(string $template): string
    {
        do {
            $template = preg_replace_callback('/\{([^{}]*)\}|<(\w+)>/', fn ($found) => match ($found[2] ?? '') {
                '' => $this->pick(explode('|', $found[1])),
                'new' => ++$this->serial,
                default => self::PARTS[$found[2]],
            }, $template, count: $replaced);
        } while ($replaced > 0);

        return $template;
    }

    /** @return array{string, list<int>} the SQL and its parameters */
    public function from(array $templates): array
    {
        $sql = $this->text($this->pick($templates));
        $marks = array_fill(0, substr_count($sql, '?'), null);

        return [$sql, array_map(fn () => $this->random->getInt(1, 6), $marks)];
    }
}
