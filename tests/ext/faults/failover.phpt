--TEST--
A write made while a clock server is away is seen by all, also once that server is back
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, Door};
use Tests\Fixture;

use function Tests\{awaitHit, doors, expect, logToFile, otherProcess, write};

use const Tests\READ;

logToFile();
$schema = Fixture::schema();
$qty = 5;
$faults = [['pause', 'resume', 0], ['pause', 'resume', 1], ['kill', 'restart', 0], ['restart', 'resume', 1]];
foreach ($faults as $index => [$fail, $mend, $victim]) {
    $servers = CacheServer::cluster(2);
    $readers = doors($schema);
    array_map(fn ($reader) => awaitHit($schema, $reader), $readers);
    ini_set('selectcache.timeout_ms', '200');
    $writer = otherProcess(Door::names()[$index % count($readers)], $schema->login());

    $servers[$victim]->$fail();
    $writer->run('$door->execute($sql)', ['sql' => write(++$qty)]);
    $writer->kill();
    foreach ($readers as $name => $reader) {
        expect($qty, $reader->value(READ), "$name after $fail");
    }

    $servers[$victim]->$mend();
    $newcomer = otherProcess('Database', $schema->login());
    foreach ($readers as $name => $reader) {
        $read = ['name' => $name, 'sql' => READ];
        expect($qty, $newcomer->run('return Harness\Door::open($name, $login)->value($sql)', $read), "new $name");
    }
}
echo "done\n";
?>
--EXPECT--
done
