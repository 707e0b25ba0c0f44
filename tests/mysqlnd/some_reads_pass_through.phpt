--TEST--
Cursors, long data, asynchronous reads, multi-statements and CALL reach the database each time
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';

use function Tests\{awaitHit, show};

$schema = items('CREATE PROCEDURE two () BEGIN SELECT qty FROM item WHERE id = 1; SELECT COUNT(*) FROM item; END');
$link = $schema->mysqli();
$results = function (string $sql) use ($link) {
    $link->multi_query($sql);
    $rows = [];
    do {
        $rows[] = ($link->store_result() ?: null)?->fetch_column();
    } while ($link->next_result());

    return $rows;
};
$reads = [
    'cursor' => function () use ($link) {
        $statement = $link->prepare('SELECT qty FROM item ORDER BY id');
        $statement->attr_set(MYSQLI_STMT_ATTR_CURSOR_TYPE, MYSQLI_CURSOR_TYPE_READ_ONLY);
        $statement->execute();
        $statement->bind_result($qty);
        for ($rows = []; $statement->fetch();) {
            $rows[] = [$qty, value($link)];
        }
        return $rows;
    },
    'long data' => function () use ($link, &$round) {
        $statement = $link->prepare('SELECT id FROM shelf WHERE label = ?');
        $statement->bind_param('b', $nothing);
        $statement->send_long_data(0, ['north', 'south', 'north'][$round]);
        $statement->execute();
        return $statement->get_result()->fetch_column();
    },
    'asynchronous' => fn () => [
        $link->query(Q, MYSQLI_ASYNC), mysqli_poll(...[[$link], [], [], 60]), $link->reap_async_query()->fetch_column(),
    ],
    'several' => fn () => $results(Q . '; SELECT COUNT(*) FROM item'),
    'call' => fn () => $results('CALL two()'),
];

awaitHit($schema, fn () => value($link));
foreach ($reads as $name => $read) {
    $round = 0;
    $first = $read();
    $round = 1;
    $selects = $schema->server->countDuring(function () use ($read, &$second) {
        $second = $read();
    });
    show($name, $first, $second, $selects > 0);
}
?>
--EXPECT--
cursor: [[5,"5"],[0,"5"],[7,"5"]] [[5,"5"],[0,"5"],[7,"5"]] true
long data: 1 2 true
asynchronous: [true,1,"5"] [true,1,"5"] true
several: ["5","3"] ["5","3"] true
call: ["5","3",null] ["5","3",null] true
