<?php

declare(strict_types=1);

namespace Tests;

use Harness\Door;

/** A random page that sets its connection up, reads, writes, and asks what its statements have left. */
final class Script
{
    public const TABLES = <<<'SQL'
        CREATE TABLE word (id INT PRIMARY KEY, text VARCHAR(9), at TIMESTAMP NULL) CHARSET utf8mb4;
        INSERT INTO word VALUES (1, CONCAT(_utf8mb4 x'c3a9', DATABASE()), FROM_UNIXTIME(1e9)), (2, 'E', NULL);
        CREATE TABLE scrap LIKE word;
        SQL;
    private const SETTINGS = [
        'SET NAMES utf8mb4', 'SET NAMES latin1', "SET NAMES 'utf8mb4' COLLATE 'utf8mb4_bin'", 'SET NAMES utf8',
        'SET NAMES gbk', 'SET collation_connection = utf8mb4_unicode_ci', 'SET character_set_results = NULL',
        "SET SESSION sql_mode = ''", "SET sql_mode='ANSI'", "SET @@sql_mode = 'NO_ZERO_DATE'",
        "SET sql_mode = 'NO_BACKSLASH_ESCAPES'", "SET sql_mode = 'EMPTY_STRING_IS_NULL'", 'SET sql_mode = DEFAULT',
        "SET sql_mode = 'NONSENSE'", "SET time_zone = '+05:00'", "SET time_zone = '-01:00', NAMES latin1",
        "SET /* who */ group_concat_max_len = 5, sql_mode = ''", 'SET group_concat_max_len = 1',
        'SET @a = 7, div_precision_increment = 2', 'SET div_precision_increment = 6', 'SET autocommit = 0',
        'SET autocommit = 1', 'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED', 'SET completion_type = 1',
        'SET TRANSACTION READ ONLY', 'USE one', 'USE `two`', 'USE nowhere', 'select_db one', 'select_db two',
        'select_db nowhere', 'set_charset latin1', 'set_charset gbk', 'SELECT @@SESSION.sql_mode',
        'SET NAMES utf8; select_db two', "SET sql_mode = 'NO_ZERO_DATE'; select_db one; SHOW WARNINGS",
    ];
    private const READS = [
        'SELECT * FROM word', "SELECT GROUP_CONCAT(text), 1 / 3, 'a' = 'A', 'a' || '1' FROM word",
        'SELECT @@sql_mode', 'select @@session.sql_mode AS mode',
    ];
    private const CONTROLS = ['BEGIN', 'BEGIN', 'START TRANSACTION', 'COMMIT', 'COMMIT', 'ROLLBACK'];
    private const QUESTIONS = [
        'SHOW WARNINGS', 'SELECT ROW_COUNT()', 'ping', 'SELECT HEX(text), at FROM scrap FOR UPDATE',
        'SELECT DATABASE(), @a, @@time_zone, @@sql_mode, @@collation_connection, @@character_set_results',
        "SHOW VARIABLES WHERE Variable_name LIKE '%isolation' OR Variable_name = 'group_concat_max_len'",
        "REPLACE INTO scrap VALUES (1, '\xc3\xa9', '2020-01-01')",
    ];

    /** @return list<string> */
    public static function draw(int $seed): array
    {
        mt_srand($seed);
        $pick = static fn (array $choices) => $choices[array_rand($choices)];
        $kinds = [self::SETTINGS, self::READS, self::CONTROLS, self::CONTROLS, self::QUESTIONS];

        return explode('; ', implode('; ', [
            ...array_map(static fn () => $pick(self::SETTINGS), range(0, mt_rand(0, 4))),
            ...mt_rand(0, 1) > 0 ? [self::QUESTIONS[mt_rand(0, 1)]] : [],
            ...array_map(static fn () => $pick($pick($kinds)), range(1, 8)),
            self::QUESTIONS[4], 'COMMIT', 'SELECT * FROM one.scrap UNION ALL SELECT * FROM two.scrap FOR UPDATE',
            'COMMIT', 'DELETE FROM one.scrap', 'DELETE FROM two.scrap', 'COMMIT',
        ]));
    }

    /**
     * All that the application can see after each step.
     *
     * @param array{string, string, string} $login
     * @param list<string> $steps
     * @return list<string>
     */
    public static function play(string $name, array $login, array $steps): array
    {
        $door = Door::open($name, $login);
        $link = $door->connection;
        $observe = static function (string $step) use ($door, $link): string {
            try {
                $answer = self::run($door, $step);
            } catch (\Exception $error) {
                $answer = Door::errorCode($error);
                unset($error); // its trace may keep a statement open
            }
            $state = match (true) {
                $link instanceof \mysqli => [
                    $link->warning_count, $link->affected_rows, $link->insert_id, $link->info, $link->errno,
                    $link->character_set_name(), $link->real_escape_string("\xbf\\'"),
                ],
                $link instanceof \PDO => [$link->inTransaction(), $link->quote("\\'"), $link->lastInsertId()],
                default => [$link->inTransaction()],
            };

            return "$step: " . addcslashes(serialize([$answer, $state]), "\0..\37\177..\377");
        };

        return array_map($observe, $steps);
    }

    private static function run(Door $door, string $step): mixed
    {
        $link = $door->connection;
        if (preg_match('/^(select_db|set_charset|ping) ?(.*)/', $step, $found)) {
            return $link instanceof \mysqli ? $link->{$found[1]}(...array_filter([$found[2]])) : null;
        }
        if ($door->name === 'mysqli query' && str_contains($step, '@@s') && stripos($step, 'select') === 0) {
            $result = $link->query($step);

            return [$result->fetch_all(), $result->fetch_fields()];
        }

        return $door->query($step);
    }
}
