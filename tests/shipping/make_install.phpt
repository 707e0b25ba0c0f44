--TEST--
make install honours PREFIX and DESTDIR, what it installs serves a cached query, and make uninstall removes it
--FILE--
<?php
require __DIR__ . '/installed.inc';

use Harness\{Process, Programs, Scratch};

$stage = Scratch::folder();
$make = ['make', '-C', Programs::root(), 'PREFIX=/opt/shop', "DESTDIR=$stage"];
Process::run([...$make, 'install']);
echo shell($stage, 'find . ! -type d ! -path "*/cli/*" | LC_ALL=C sort');
// With no php on the PATH, it can only run the one that it was built for.
echo shell($stage, 'PATH=/nowhere opt/shop/bin/selectcache --help | grep -o "^Usage: selectcache"');
repeatQuery("$stage/opt/shop/lib/php/selectcache.so", "$stage/opt/shop/bin/selectcached");
Process::run([...$make, 'uninstall']);
var_dump(shell($stage, 'find . ! -type d'));
?>
--EXPECT--
./opt/shop/bin/selectcache
./opt/shop/bin/selectcache-follow
./opt/shop/bin/selectcached
./opt/shop/lib/php/selectcache.so
./opt/shop/share/man/man1/selectcache-follow.1
./opt/shop/share/man/man1/selectcache.1
./opt/shop/share/man/man1/selectcached.1
./opt/shop/share/selectcache/advanced-cache.php
./opt/shop/share/selectcache/selectcache.stub.php
Usage: selectcache
[{"qty":5}], then 0 SELECTs
string(0) ""
