--TEST--
Doctrine DBAL gives the results of no cache through migrations and transactions, and repeats are hits
--EXTENSIONS--
mysqli
pdo_mysql
--SKIPIF--
<?php

echo stream_resolve_include_path('Doctrine/DBAL/autoload.php') ? '' : 'skip Doctrine DBAL is not installed';
?>
--FILE--
<?php

require __DIR__ . '/story.inc';

compareStory(__DIR__ . '/doctrine.inc');
?>
--EXPECT--
migrate: changed, same, then hits
insert: changed, same, then hits
commit by PDO: changed, same, then hits
commit by mysqli: changed, same, then hits
roll back: unchanged, same, then hits
delete with a cascade: changed, same, then hits
add a column: changed, same, then hits
