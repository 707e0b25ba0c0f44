<?php

/** Every way to read through PDO and mysqli, each returning all that an application can see of the result. */

const KINDS = <<<'SQL'
    CREATE TABLE kinds (
        id INT PRIMARY KEY, tiny TINYINT, small SMALLINT UNSIGNED, medium MEDIUMINT, big BIGINT UNSIGNED,
        padded INT(6) ZEROFILL, single FLOAT, wide DOUBLE, exact DECIMAL(12, 4), flags BIT(10), born YEAR, day DATE,
        clock TIME(3), moment DATETIME(6), stamp TIMESTAMP NULL, name VARCHAR(40), fixed BINARY(3), body MEDIUMBLOB,
        color ENUM('red', 'blue'), tags SET('a', 'b'), document JSON, place POINT
    );
    INSERT INTO kinds VALUES
        (1, -128, 65535, -8388608, 18446744073709551615, 42, -2.5, 1e300, -12.3456, b'1000000001', 1999, '2024-02-29',
         '-838:59:58.123', '2024-02-29 23:59:59.000001', '2001-01-01 00:00:00', 'é😀', x'fbfeff', REPEAT(x'fe', 70000),
         'blue', 'a,b', '{"a": [1, null]}', POINT(1, 2)),
        (2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2000, '1000-01-01', '00:00:00', '2000-01-01', NULL, '', '', '', 'red', '', '1',
         NULL);
    INSERT INTO kinds (id) VALUES (3);
    CREATE TABLE digit (n INT PRIMARY KEY);
    INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
    SQL;

const READS = [
    'every type' => 'SELECT * FROM kinds WHERE id >= ? ORDER BY id',
    'no rows' => 'SELECT id, name FROM kinds WHERE id < ?',
    'one name twice' => 'SELECT i.id, s.id FROM item i JOIN shelf s ON s.id = i.shelf_id WHERE i.id > ? ORDER BY 1',
    'over 256 packets' => 'SELECT a.n * 100 + b.n * 10 + c.n AS n FROM digit a, digit b, digit c WHERE ? ORDER BY 1',
];

function pdoStyles(): array
{
    $all = fn (int $mode) => fn (PDOStatement $statement) => $statement->fetchAll($mode);

    return [
        'names' => $all(PDO::FETCH_ASSOC),
        'positions' => $all(PDO::FETCH_NUM),
        'objects' => $all(PDO::FETCH_OBJ),
        'groups' => $all(PDO::FETCH_GROUP | PDO::FETCH_NAMED),
        'iterator' => iterator_to_array(...),
        'first row only' => fn (PDOStatement $statement) => [$statement->fetch(), $statement->closeCursor()],
        'bound column' => function (PDOStatement $statement) {
            $statement->bindColumn(1, $first);
            for ($rows = []; $statement->fetch(PDO::FETCH_BOUND);) {
                $rows[] = $first;
            }
            return $rows;
        },
        'twice' => fn (PDOStatement $statement) => [
            $statement->fetchAll(), $statement->execute(), $statement->fetchAll(), $statement->nextRowset(),
        ],
    ];
}

function readByPdo(PDO $pdo, string $sql, callable $fetch): array
{
    $statement = $pdo->prepare($sql);
    $statement->bindValue(1, 1, PDO::PARAM_INT);
    $statement->execute();
    $columns = array_map($statement->getColumnMeta(...), range(0, $statement->columnCount() - 1));

    return [
        $columns, $statement->rowCount(), $fetch($statement), $statement->errorInfo(),
        $pdo->inTransaction(), $pdo->lastInsertId(), $pdo->quote("\\'"),
    ];
}

function mysqliStyles(): array
{
    $literal = fn (string $sql) => str_replace('?', '1', $sql);
    $rows = fn (mysqli_result $result) => [$result->fetch_fields(), $result->fetch_all(MYSQLI_BOTH), $result->num_rows];
    $bound = fn (callable $before) => function (mysqli $link, string $sql) use ($before) {
        $statement = $link->prepare($sql);
        $seen = [$statement->param_count, $statement->field_count, $statement->result_metadata()->fetch_fields()];
        $one = 1;
        $statement->bind_param('i', $one);
        $row = array_fill(0, $statement->field_count, null);
        $statement->bind_result(...$row);
        // The second execution is the one that mysqli sends without types.
        for ($round = 0; $round < 2; $round++) {
            $statement->execute();
            $before($statement);
            while ($statement->fetch()) {
                $seen[] = serialize($row);
            }
            array_push($seen, $statement->num_rows, $statement->affected_rows, $statement->reset());
        }
        return $seen;
    };

    return [
        'stored' => fn (mysqli $link, string $sql) => $rows($link->query($literal($sql))),
        'used' => fn (mysqli $link, string $sql) => $rows($link->query($literal($sql), MYSQLI_USE_RESULT)),
        'left early' => fn (mysqli $link, string $sql) => $link->query($literal($sql), MYSQLI_USE_RESULT)->fetch_row(),
        'real_query' => fn (mysqli $link, string $sql) => [
            $link->real_query($literal($sql)), $link->field_count, $rows($link->store_result()),
        ],
        'execute_query' => fn (mysqli $link, string $sql) => $rows($link->execute_query($sql, [1])),
        'bound and streamed' => $bound(fn () => null),
        'bound and stored' => $bound(mysqli_stmt_store_result(...)),
    ];
}

/**
 * Opens a connection of each kind.
 *
 * @param array{port: int, user: string, password: string, tls?: bool, compress?: bool, persistent?: bool} $way
 */
function connectAll(array $way): array
{
    ['port' => $port, 'user' => $user, 'password' => $password] = $way;
    $way += ['tls' => false, 'compress' => false, 'persistent' => false];
    $options = [PDO::MYSQL_ATTR_COMPRESS => $way['compress']];
    if ($way['tls']) {
        $options += [PDO::MYSQL_ATTR_SSL_CIPHER => 'HIGH', PDO::MYSQL_ATTR_SSL_VERIFY_SERVER_CERT => false];
    }
    $links = [];
    foreach (['emulated' => true, 'native' => false] as $prepares => $emulate) {
        foreach (['buffered' => true, 'unbuffered' => false] as $rows => $buffer) {
            $name = "PDO $prepares $rows";
            $links[$name] = new PDO("mysql:host=127.0.0.1;port=$port;dbname=test", $user, $password, $options + [
                PDO::ATTR_PERSISTENT => $way['persistent'] ? $name : false,
                PDO::ATTR_EMULATE_PREPARES => $emulate,
                PDO::MYSQL_ATTR_USE_BUFFERED_QUERY => $buffer,
            ]);
        }
    }
    $flags = ($way['compress'] ? MYSQLI_CLIENT_COMPRESS : 0)
        | ($way['tls'] ? MYSQLI_CLIENT_SSL | MYSQLI_CLIENT_SSL_DONT_VERIFY_SERVER_CERT : 0);
    foreach (['mysqli' => false, 'mysqli native numbers' => true] as $name => $native) {
        $links[$name] = mysqli_init();
        $host = $way['persistent'] ? 'p:127.0.0.1' : '127.0.0.1';
        $links[$name]->real_connect($host, $user, $password, 'test', $port, flags: $flags);
        $links[$name]->options(MYSQLI_OPT_INT_AND_FLOAT_NATIVE, (int) $native);
    }

    return $links;
}

/** @return array<string, string> a digest of what each combination gave */
function readInEveryStyle(array $links): array
{
    $seen = [];
    foreach ($links as $linkName => $link) {
        foreach (READS as $readName => $sql) {
            foreach ($link instanceof PDO ? pdoStyles() : mysqliStyles() as $styleName => $style) {
                $result = $link instanceof PDO ? readByPdo($link, $sql, $style) : [
                    $style($link, $sql), $link->affected_rows, $link->insert_id, $link->warning_count, $link->info,
                    $link->errno, $link->more_results(),
                ];
                $seen["$linkName, $readName, $styleName"] = md5(serialize($result));
            }
        }
    }

    return $seen;
}

/** Reads on a cold cache and on a warm one, and compares both with a PHP that has no cache. */
function compareStyles(Harness\Schema $schema, array $way): void
{
    $way += ['port' => $schema->server->port, 'user' => $schema->user, 'password' => $schema->password];
    $direct = Harness\PhpProcess::withoutExtension()->run(
        'require $file; return readInEveryStyle(connectAll($way))',
        ['file' => __FILE__, 'way' => $way],
    );
    $differing = fn (array $seen) => array_keys(array_diff_assoc($direct, $seen));
    Tests\show('combinations', count($direct));
    Tests\show('cold, differing', $differing(readInEveryStyle(connectAll($way))));

    $links = connectAll($way);
    // Whatever the cache asks on a new connection, it asks now.
    array_map(fn ($link) => value($link), $links);
    $sent = $schema->server->commandsDuring(function () use ($links, &$warm) {
        $warm = readInEveryStyle($links);
    });
    Tests\show('warm, differing', $differing($warm));
    Tests\show('warm, sent', array_values(preg_grep('/^Quit/', $sent, PREG_GREP_INVERT)));

    $status = fn (string $name) => array_unique(array_map(function ($link) use ($name) {
        return !in_array(iterator_to_array($link->query("SHOW STATUS LIKE '$name'"))[0]['Value'], ['', 'OFF'], true);
    }, array_values($links)));
    Tests\show('encrypted, compressed', $status('Ssl_cipher'), $status('Compression'));
}
