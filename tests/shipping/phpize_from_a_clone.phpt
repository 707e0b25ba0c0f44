--TEST--
phpize, configure and make install in a clone's ext/ give a working extension and leave the clone clean
--SKIPIF--
<?php
getenv('SELECTCACHE_SLOW_TESTS') or exit('skip it compiles from scratch: use ./run test --slow');
?>
--FILE--
<?php
require __DIR__ . '/installed.inc';

$clone = freshClone();
$stage = Harness\Scratch::folder();
// A newer stub must not make the build fetch PHP's stub parser.
shell("$clone/ext", "touch -d tomorrow selectcache.stub.php; phpize; ./configure; make install INSTALL_ROOT=$stage");
var_dump(shell($clone, 'git status --porcelain; find . -name "PHP-Parser*"'));
// The objects left in ext/ must not pass for those of the top folder's build.
shell($clone, 'make CFLAGS=-O0 extension');
repeatQuery($stage . PHP_EXTENSION_DIR . '/selectcache.so');
?>
--EXPECT--
string(0) ""
[{"qty":5}], then 0 SELECTs
