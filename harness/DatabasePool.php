<?php

declare(strict_types=1);

namespace Harness;

/**
 * The databases that `./run test` starts once, one for each test that runs at a time. A test borrows
 * one by locking a file in its folder; the lock ends with the test.
 */
final class DatabasePool
{
    /** @var ?resource */
    private static $lock = null;

    /** Starts the databases, and announces them to the processes started from now on. */
    public static function fill(int $count): void
    {
        $servers = array_map(static fn () => DatabaseServer::start(), range(1, $count));
        putenv('SELECTCACHE_DATABASES=' . json_encode(array_column($servers, 'folder', 'port')));
    }

    /** Returns the database that a parent process has borrowed, else a free one, else null. */
    public static function borrow(): ?DatabaseServer
    {
        $folders = json_decode(getenv('SELECTCACHE_DATABASES') ?: '[]', true);
        if ($port = (int) getenv('SELECTCACHE_BORROWED')) {
            return DatabaseServer::at($port, $folders[$port]);
        }
        foreach ($folders as $port => $folder) {
            self::$lock = fopen("$folder/borrowed", 'ce');
            if (flock(self::$lock, LOCK_EX | LOCK_NB)) {
                putenv("SELECTCACHE_BORROWED=$port");

                return self::emptied(DatabaseServer::at($port, $folder));
            }
        }

        return null;
    }

    private static function emptied(DatabaseServer $server): DatabaseServer
    {
        $leftovers = $server->sql(<<<'SQL'
            SET foreign_key_checks = 0;
            SELECT CONCAT('KILL ', id) AS statement FROM information_schema.processlist
                WHERE id <> CONNECTION_ID() AND user NOT IN ('event_scheduler', 'system user')
            UNION ALL
            SELECT CONCAT('DROP DATABASE `', REPLACE(schema_name, '`', '``'), '`') FROM information_schema.schemata
                WHERE schema_name NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')
            UNION ALL
            SELECT IF(host = '', CONCAT('DROP ROLE ', QUOTE(user)), CONCAT('DROP USER ', QUOTE(user), '@', QUOTE(host)))
                FROM mysql.user
                WHERE user NOT IN ('admin', 'root', 'PUBLIC') AND user NOT REGEXP '^(mysql|mariadb)'
            SQL);
        foreach (array_column($leftovers, 'statement') as $statement) {
            try {
                $server->sql($statement);
            } catch (RemoteError $error) {
                // A connection may end by itself before it is killed.
                str_starts_with($statement, 'KILL') || throw $error;
            }
        }
        $server->sql('SET foreign_key_checks = 1');

        return $server;
    }
}
