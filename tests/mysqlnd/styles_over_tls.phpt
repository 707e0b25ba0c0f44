--TEST--
Every style works over TLS
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/door.inc';
require __DIR__ . '/styles.inc';

compareStyles(items(KINDS, Harness\DatabaseServer::start(tls: true)), ['tls' => true]);
?>
--EXPECT--
combinations: 184
cold, differing: []
warm, differing: []
warm, sent: []
encrypted, compressed: [true] [false]
