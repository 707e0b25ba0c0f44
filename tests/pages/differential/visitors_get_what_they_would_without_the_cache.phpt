--TEST--
Pages that read the request in every way give random visitors the same responses with the cache as without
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

use Tests\Pages\{Reader, Twins};

$twins = new Twins(Reader::class);
$seeds = array_keys(Reader::ways());
$twins->compare('plain', $seeds);
foreach (array_slice(array_keys(Twins::MODES), 1) as $turn => $mode) {
    $quarter = array_filter($seeds, fn (int $seed) => $seed % 4 === $turn);
    $twins->compare($mode, array_map(fn (int $seed) => $seed + count($seeds), $quarter));
}
echo $twins->verdict();
?>
--EXPECTF--
no difference: %d pages, %d visits, %d hits
