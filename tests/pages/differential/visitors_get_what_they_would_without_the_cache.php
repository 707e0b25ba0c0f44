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
