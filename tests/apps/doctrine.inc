<?php

require 'Doctrine/DBAL/autoload.php';

use Doctrine\DBAL\{ArrayParameterType, DriverManager};
use Doctrine\DBAL\Schema\Schema;

return function (int $port, string $schema, string $user, string $password): array {
    $login = ['host' => '127.0.0.1', 'port' => $port, 'dbname' => $schema, 'user' => $user, 'password' => $password];
    $pdo = DriverManager::getConnection(['driver' => 'pdo_mysql'] + $login);
    $mysqli = DriverManager::getConnection(['driver' => 'mysqli'] + $login);

    $migrate = function (callable $change) use ($pdo) {
        $manager = $pdo->createSchemaManager();
        $change($wanted = $manager->introspectSchema());
        $manager->migrateSchema($wanted);
    };
    $read = function ($db) {
        $authors = $db->fetchAllKeyValue('SELECT id, name FROM author ORDER BY id');
        $page = $db->createQueryBuilder()->select('b.*', 'a.name')->from('book', 'b')
            ->join('b', 'author', 'a', 'a.id = b.author_id')->where('b.price > :least')->setParameter('least', 1)
            ->orderBy('b.id')->setFirstResult(3)->setMaxResults(3);
        $ofAuthors = 'SELECT * FROM book WHERE author_id IN (?) ORDER BY id';

        return [
            $authors,
            $page->fetchAllAssociative(),
            $db->fetchOne('SELECT COUNT(*) FROM book'),
            iterator_to_array($db->iterateNumeric($ofAuthors, [array_keys($authors)], [ArrayParameterType::INTEGER])),
        ];
    };
    $reads = fn () => [$read($pdo), $read($mysqli)];
    $reprice = fn ($db, int $price) => [$db->update('book', ['price' => $price], ['author_id' => 1]), $reads()];

    $steps = [
        'migrate' => fn () => $migrate(function (Schema $tables) {
            foreach (['author', 'book'] as $name) {
                $table = $tables->createTable($name);
                $table->addColumn('id', 'integer', ['autoincrement' => true]);
                $table->setPrimaryKey(['id']);
            }
            $tables->getTable('author')->addColumn('name', 'string', ['length' => 40]);
            $table->addColumn('author_id', 'integer');
            $table->addColumn('price', 'decimal', ['precision' => 8, 'scale' => 2]);
            $table->addForeignKeyConstraint('author', ['author_id'], ['id'], ['onDelete' => 'CASCADE']);
        }),
        'insert' => fn () => [
            array_map(fn ($name) => [$pdo->insert('author', ['name' => $name]), $pdo->lastInsertId()], ['A', 'B']),
            array_map(fn ($n) => $mysqli->insert('book', ['author_id' => $n % 2 + 1, 'price' => $n]), range(1, 9)),
        ],
        'commit by PDO' => fn () => $pdo->transactional(fn () => $reprice($pdo, 30)),
        'commit by mysqli' => fn () => $mysqli->transactional(fn () => $reprice($mysqli, 40)),
        'roll back' => fn () => [$mysqli->beginTransaction(), $reprice($mysqli, 2), $mysqli->rollBack()],
        'delete with a cascade' => fn () => $pdo->delete('author', ['id' => 1]),
        'add a column' => fn () => $migrate(
            fn (Schema $tables) => $tables->getTable('book')->addColumn('stock', 'integer', ['default' => 3]),
        ),
    ];

    return [$steps, $reads];
};
