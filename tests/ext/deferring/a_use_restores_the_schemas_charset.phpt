--TEST--
A USE of the present schema is sent if it puts the schema's character set back
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function Tests\show;

use const Tests\READ;

$schema = Fixture::schema('ALTER DATABASE test CHARSET ascii');
$schema->database()->query(READ);

foreach (['character_set_database = latin2', 'collation_database = latin2_bin'] as $setting) {
    show($setting, array_map(function () use ($schema, $setting): string {
        $database = $schema->database();
        $database->execute("SET $setting");
        $database->execute('USE test');

        return $database->query('SELECT @@character_set_database AS name')[0]['name'];
    }, range(1, 3)));
}
?>
--EXPECT--
character_set_database = latin2: ["ascii","ascii","ascii"]
collation_database = latin2_bin: ["ascii","ascii","ascii"]
