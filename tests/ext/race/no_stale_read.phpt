--TEST--
No read is stale, and most are hits, while cache servers fail one at a time
--SKIPIF--
<?php echo extension_loaded('shmop') ? '' : 'skip needs the shmop extension'; ?>
--FILE--
<?php

require __DIR__ . '/race.inc';

$checker = new Race\Checker();
$tally = $checker->run(reads: 10_000);

foreach ($tally as $way => $counts) {
    if ($counts['stale'] > 0 || $counts['hits'] === 0) {
        echo "$way: ", json_encode($counts), "\n";
    }
}
$reads = array_sum(array_column($tally, 'reads'));
echo 2 * $checker->databaseReads < $reads ? "mostly hits\n" : "$checker->databaseReads SELECTs for $reads reads\n";
?>
--EXPECT--
mostly hits
