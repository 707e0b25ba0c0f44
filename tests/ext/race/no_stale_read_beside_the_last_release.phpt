--TEST--
No read is stale while some hosts, and then the cache servers too, run the last release
--SKIPIF--
<?php
require __DIR__ . '/race.inc';
Harness\Release::skipUnlessBuilt();
echo extension_loaded('shmop') ? '' : 'skip needs the shmop extension';
echo Race\Course::OldHosts->hasJournals() ? '' : 'skip needs journals';
?>
--FILE--
<?php

require __DIR__ . '/race.inc';

Race\check(Race\Course::OldHosts, 1);
Race\check(Race\Course::OldServers, 1);
?>
--EXPECT--
old-hosts: mostly hits
old-servers: mostly hits
