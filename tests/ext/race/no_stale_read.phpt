--TEST--
No read is stale, and most are hits, while a writer is killed and cache servers fail one at a time
--SKIPIF--
<?php echo extension_loaded('shmop') ? '' : 'skip needs the shmop extension'; ?>
--FILE--
<?php

require __DIR__ . '/race.inc';

Race\check(Race\Course::Faults, Race\Faults::KINDS);
?>
--EXPECT--
faults: mostly hits
