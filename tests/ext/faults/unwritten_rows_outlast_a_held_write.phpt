--TEST--
Other rows of a table stay hits after a killed writer, an FPM reload during a write, and long waits for a lock
--SKIPIF--
<?php

require __DIR__ . '/../precision/skip_without_log.inc';

echo Harness\Programs::fpm() === null ? 'skip this PHP has no FPM' : '';
?>
--INI--
selectcache.ttl=3600
--FILE--
<?php

require __DIR__ . '/Bystander.inc';

use Harness\{PhpProcess, Schema, Time, WebServer};
use Tests\{Bystander, Fixture};

use function Tests\{awaitHit, awaitStatement, beginHeldWrite, commitHeldWrite, lockRow, logToFile, otherProcess, show};

use const Tests\{READ, WRITE};

Time::control();
logToFile();
$faults = [
    'no fault' => fn (Schema $schema) => $schema->database()->execute(WRITE),
    'a killed writer' => function (Schema $schema) {
        $writer = otherProcess('Database', $schema->login());
        lockRow($schema);
        beginHeldWrite($schema, $writer);
        $writer->kill();
        commitHeldWrite($schema);
    },
    'a reload' => function (Schema $schema) {
        $web = WebServer::start();
        $login = var_export($schema->login(), true);
        $web->script('index.php', "(new SelectCache\\Database(...$login))->execute('" . WRITE . "');");
        lockRow($schema);
        $visitor = PhpProcess::withoutExtension();
        $visitor->begin('return Harness\Response::fetch($url)->status', ['url' => "$web->url/"]);
        awaitStatement($schema, WRITE);
        $web->fpm->process->signal(SIGUSR2);
        show('the page that it ends', $visitor->finish());
        commitHeldWrite($schema);
    },
    'two waits of 8 s' => function (Schema $schema, Bystander $bystander) {
        $writers = [otherProcess('Database', $schema->login()), otherProcess('Database', $schema->login())];
        lockRow($schema);
        beginHeldWrite($schema, $writers[0]);
        beginHeldWrite($schema, $writers[1], WRITE . ' AND qty > 0');
        Time::advance(8);
        show('a hit meanwhile', $bystander->hits());
        commitHeldWrite($schema);
        array_map(fn (PhpProcess $writer) => $writer->finish(), $writers);
    },
];
foreach (array_keys($faults) as $index => $name) {
    $schema = Fixture::schema(name: "test$index");
    $db = $schema->database();
    $read = fn () => $db->queryValue(READ);
    $bystander = new Bystander($schema);
    awaitHit($schema, $read);
    $faults[$name]($schema, $bystander);
    show($name, $read(), $bystander->hitsAfterRecovery(), awaitHit($schema, $read));
}
?>
--EXPECT--
no fault: 6 "20 of 20" 6
a killed writer: 6 "20 of 20" 6
the page that it ends: 502
a reload: 6 "20 of 20" 6
a hit meanwhile: true
two waits of 8 s: 6 "20 of 20" 6
