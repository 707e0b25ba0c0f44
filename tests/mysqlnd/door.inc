<?php

require __DIR__ . '/../ext/fixture.inc';

use Harness\{CacheServer, DatabaseServer, Schema, Wait};

const Q = 'SELECT qty FROM item WHERE id = 1';
const NATIVE = [PDO::ATTR_EMULATE_PREPARES => false];
const ITEMS = <<<'SQL'
    CREATE TABLE shelf (id INT PRIMARY KEY, label VARCHAR(20));
    CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY, shelf_id INT, qty INT);
    INSERT INTO shelf VALUES (1, 'north'), (2, 'south');
    INSERT INTO item VALUES (1, 1, 5), (2, 1, 0), (3, 2, 7);
    SQL;

/** A cache server, and a schema with the tables above and whatever $sql adds. */
function items(string $sql = '', ?DatabaseServer $server = null): Schema
{
    CacheServer::cluster(1);

    return Schema::create(ITEMS . $sql, server: $server);
}

function value(PDO|mysqli $link, string $sql = Q): mixed
{
    $result = $link->query($sql);

    return $link instanceof PDO ? $result->fetchColumn() : $result->fetch_column();
}

/** Makes the server end this connection. */
function hangUp(Schema $schema, mysqli $link): void
{
    $schema->sql("KILL $link->thread_id");
    $listed = "SELECT 1 FROM information_schema.processlist WHERE id = $link->thread_id";
    Wait::until(fn () => $schema->sql($listed) === [], 'the connection to end');
}

/** The database's error number for what $work throws. */
function failure(callable $work): ?int
{
    try {
        $work();
    } catch (PDOException $error) {
        return $error->errorInfo[1];
    } catch (mysqli_sql_exception $error) {
        return $error->getCode();
    }

    return null;
}
