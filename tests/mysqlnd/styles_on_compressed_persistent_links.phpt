--TEST--
Every style works on persistent links with compression
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';
require __DIR__ . '/styles.inc';

compareStyles(items(KINDS), ['compress' => true, 'persistent' => true]);
?>
--EXPECT--
combinations: 184
cold, differing: []
warm, differing: []
warm, sent: []
encrypted, compressed: [false] [true]
