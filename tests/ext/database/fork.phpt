--TEST--
A forked child makes its own connection, and leaves its parent's connection and transaction alone
--EXTENSIONS--
pcntl
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\PhpProcess;
use Tests\Fixture;

use const Tests\{READ, WRITE};

$schema = Fixture::schema();
PhpProcess::start()->run(<<<'PHP'
    $id = fn ($db) => $db->query('SELECT CONNECTION_ID() AS id')[0]['id'];
    $open = fn ($options = []) => new SelectCache\Database(...$login, options: $options);
    [$idle, $busy, $untouched] = [$open(), $open(), $open()];
    $ids = fn () => [$id($idle), $id($busy), $id($untouched), $id($open(['persistent' => true]))];
    $before = $ids();
    $busy->execute('BEGIN');
    $busy->execute($write);

    if (pcntl_fork() === 0) {
        echo 'shared: ', json_encode(array_intersect([$id($idle), $id($open(['persistent' => true]))], $before)), "\n";
        try {
            $busy->execute('COMMIT');
        } catch (SelectCache\DatabaseException $error) {
            echo "the parent's transaction: {$error->getCode()}\n";
        }
        exit;
    }
    pcntl_wait($status);
    echo 'parent: ', json_encode([$status, $ids() === $before, $busy->query($read), $idle->query($read)]), "\n";
    PHP, ['login' => $schema->login(), 'read' => READ, 'write' => WRITE]);
?>
--EXPECT--
shared: []
the parent's transaction: 2006
parent: [0,true,[{"qty":6}],[{"qty":5}]]
