--TEST--
Every PDO and mysqli style gives the rows and metadata of no cache, and a hit sends nothing
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';
require __DIR__ . '/styles.inc';

compareStyles(items(KINDS), []);
?>
--EXPECT--
combinations: 184
cold, differing: []
warm, differing: []
warm, sent: []
encrypted, compressed: [false] [false]
