--TEST--
Connections share rows only while their session variables agree, however those were set
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\{errorOf, show};

Fixture::eachDoor(function (Fixture $test) {
    $sql = 'SELECT qty / 3 FROM item WHERE id = 1';
    $settings = [
        'literal' => [['SET div_precision_increment = 1']],
        'parameter' => [['SET SESSION div_precision_increment = ?', [2]]],
        'computed' => [['SET @@div_precision_increment = 1 + 2']],
        'variable' => [['SET @digits = 5'], ['SET div_precision_increment = @digits']],
        'procedure' => [['CALL precise()']],
        'failed' => [['SET div_precision_increment = 1, no_such_variable = 1']],
        'none' => [],
    ];
    foreach ($settings as $name => $statements) {
        $test->warm($sql);
        $door = $test->open();
        array_map(fn ($statement) => errorOf(fn () => $door->execute(...$statement)), $statements);
        show($name, $door->value($sql), $door->value($sql));
    }

    $door->execute('SET div_precision_increment = ?', [2]);
    $door->execute('CREATE TEMPORARY TABLE scratch (n INT)');
    show('cached after a SET with a parameter', $test->caches($sql, $door), $door->value($sql));
}, 'CREATE PROCEDURE precise() SET SESSION div_precision_increment = 6');
?>
--EXPECT--
literal: "1.7" "1.7"
parameter: "1.67" "1.67"
computed: "1.667" "1.667"
variable: "1.66667" "1.66667"
procedure: "1.666667" "1.666667"
failed: "1.6667" "1.6667"
none: "1.6667" "1.6667"
cached after a SET with a parameter: true "1.67"
