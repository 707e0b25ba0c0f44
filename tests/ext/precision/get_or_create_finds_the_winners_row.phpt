--TEST--
The loser of a race to insert changes nothing, and still finds the winner's row before the winner has ticked
--SKIPIF--
<?php

require __DIR__ . '/skip_without_log.inc';
?>
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/held_writer.inc';

use Tests\Fixture;

use function Tests\{commitWithoutTick, errorOf, otherProcess, show};

Fixture::eachDoor(function (Fixture $fixture): void {
    $winner = otherProcess($fixture->name, $fixture->schema->login());
    $attempts = [
        10 => 'INSERT IGNORE INTO item (id, qty) VALUES (10, 2)',
        'INSERT INTO item (id, qty) VALUES (11, 2) ON DUPLICATE KEY UPDATE id = id',
        'INSERT INTO item (id, qty) VALUES (12, 2)',
        'INSERT INTO item (id, qty) SELECT 13, 2 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM item WHERE id = 13)',
    ];
    foreach ($attempts as $id => $attempt) {
        $read = "SELECT qty FROM item WHERE id = $id";
        $fixture->warm($read, door: $loser = $fixture->open());
        $fixture->elsewhere($read);
        $insert = "INSERT INTO item (id, qty) VALUES ($id, 1)";
        commitWithoutTick($fixture->schema, $winner, $insert, meanwhile: fn () => $fixture->elsewhere($read));
        show('the winner is PHP', errorOf(fn () => $loser->execute($attempt)), $fixture->elsewhere($read));
        show('  and the loser finds', $loser->value($read));
        $winner->process->resume();
        $winner->finish();
    }

    $read = 'SELECT qty FROM item WHERE id = 20';
    $fixture->warm($read, door: $loser = $fixture->open());
    $fixture->schema->sql('INSERT INTO item (id, qty) VALUES (20, 1)');
    $affected = $loser->execute('INSERT IGNORE INTO item (id, qty) VALUES (20, 2)');
    show('the winner is outside PHP', $affected, $loser->value($read));
});
?>
--EXPECT--
the winner is PHP: 0 1
  and the loser finds: 1
the winner is PHP: 0 1
  and the loser finds: 1
the winner is PHP: 1062 1
  and the loser finds: 1
the winner is PHP: 0 1
  and the loser finds: 1
the winner is outside PHP: 0 1
