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

// Under valgrind, PHP takes many seconds over its first handshake.
$server = Harness\DatabaseServer::start(tls: true, options: ['--connect-timeout=300']);
compareStyles(items(KINDS, $server), ['tls' => true]);
?>
--EXPECT--
combinations: 184
cold, differing: []
warm, differing: []
warm, sent: []
encrypted, compressed: [true] [false]
