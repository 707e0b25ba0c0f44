--TEST--
What cascades from a row that IGNORE skips shows, as on MySQL 9.6, where it stays
--FILE--
<?php

require __DIR__ . '/Trial.inc';

use Harness\Door;
use Tests\Trial;

use function Tests\warm;

$trial = new Trial(<<<'SQL'
    CREATE TABLE parent (id INT PRIMARY KEY);
    CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id) ON UPDATE CASCADE ON DELETE CASCADE);
    CREATE TABLE keeper (id INT, FOREIGN KEY (id) REFERENCES parent (id))
    SQL, <<<'SQL'
    DELETE FROM keeper; DELETE FROM parent;
    INSERT INTO parent VALUES (1), (2), (3); INSERT INTO child VALUES (1), (3); INSERT INTO keeper VALUES (3)
    SQL);
$writes = [
    'UPDATE IGNORE parent SET id = 2 WHERE id = 1',
    'DELETE IGNORE FROM parent WHERE id = 3',
    'INSERT IGNORE INTO parent VALUES (1) ON DUPLICATE KEY UPDATE id = 2',
];
foreach ($writes as $write) {
    $trial->play(strtok($write, ' '), function (Door $door) use ($trial, $write): string {
        $read = fn () => Trial::read($door, 'id FROM child');
        warm($read);
        $trial->write($write, $door->name);

        return $read() === SelectCache\uncached($read) ? 'right' : 'WRONG';
    });
}
?>
--EXPECT--
UPDATE: right
DELETE: right
INSERT: right
