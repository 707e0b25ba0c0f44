--TEST--
Random code with superglobals gives the same output and errors with selectcache.pages = 1 as without
--SKIPIF--
<?php

require __DIR__ . '/../skip.inc';
if (Harness\Programs::usesStockMemcached()) {
    exit('skip these pages do not depend on the kind of cache server');
}
?>
--FILE--
<?php
require __DIR__ . '/Twins.inc';

use Tests\Pages\{Grammar, Twins};

$twins = new Twins(Grammar::class);
$twins->compare('plain', range(1, 100));
$twins->compare('opcache', range(101, 150));
echo $twins->verdict();
?>
--EXPECTF--
no difference: %d pages, %d visits, %d hits
