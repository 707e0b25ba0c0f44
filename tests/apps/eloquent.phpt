--TEST--
Eloquent gives the results of no cache through migrations and transactions, and repeats are hits
--EXTENSIONS--
mysqli
pdo_mysql
--SKIPIF--
<?php

echo stream_resolve_include_path('Illuminate/autoload.php') ? '' : 'skip Eloquent is not installed';
?>
--FILE--
<?php

require __DIR__ . '/story.inc';

compareStory(__DIR__ . '/eloquent.inc');
?>
--EXPECT--
migrate: changed, same, then hits
create: changed, same, then hits
save: changed, same, then hits
commit: changed, same, then hits
roll back: unchanged, same, then hits
roll back a savepoint: changed, same, then hits
delete with a cascade: changed, same, then hits
add a column: changed, same, then hits
undo that migration: changed, same, then hits
reconnect: unchanged, same, then hits
