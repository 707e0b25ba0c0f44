--TEST--
Cache values open whole from the keys and bytes that release 1.0.0 stored
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

// The key that the program gave, its value, the key on the server, and the bytes there.
$stored = [
    ['null', null, ':null', '6ee95bb95c00'],
    ['true', true, ':true', '7445b102a000'],
    ['false', false, ':false', '669c2d8c3800'],
    ['zero', 0, ':zero', '30'],
    ['negative', PHP_INT_MIN, ':negative', '39323233333732303336383534373735383038'],
    ['counter', 41, ':counter', '3431'],
    ['float', -2.5, ':float', '64f977e2ef0000000000000004c0'],
    ['empty', '', ':empty', '7341b3e28a00'],
    ['digits', '42', ':digits', '737eb3eed2003432'],
    ['binary', "a\0\r\n\xff", ':binary', '73e947355f0061000d0aff'],
    ['remembered', [1], ':remembered', '70a14e1faa00613a313a7b693a303b693a313b7d'],
    ['array', ['a' => [1, 2.0, null], 7 => 'é'], ':array', '70d95f643400613a323a7b733a313a2261223b613a333a7b693a303b69'
        . '3a313b693a313b643a323b693a323b4e3b7d693a373b733a323a22c3a9223b7d'],
    ['object', new ArrayObject(['qty' => 5]), ':object', '7079fee3c5004f3a31313a2241727261794f626a656374223a343a7b693a'
        . '303b693a303b693a313b613a313a7b733a333a22717479223b693a353b7d693a323b613a303a7b7d693a333b4e3b7d'],
    [str_repeat('long key ', 40), 'found', '#640b7ec48b0d39e8be37896a95c59cf842f9d8de', '73dd7b59eb00666f756e64'],
    ['long string', str_repeat('compressible ', 1000), '#ea28ca33bec3cf5c19dd0b2f6afad0446191a30a',
        '7379bbfff5c865df636f6d707265737369626c65200d00ffffffffffffffffffffffffffffffffffffffffffffffffff'
        . 'ffffffffffffffffffffffffffffffffffffffffffffffffffd55069626c6520'],
    ['long array', array_fill(0, 3, str_repeat('row ', 1000)), '#9acde6ec3c4ecc4cd63837faa10f1d9accd3c1e6',
        '70e6ace1c3905eff06613a333a7b693a303b733a343030303a22726f77200400ffffffffffffffffffffffffffffff985f223b693a31'
        . 'ae0fffffffffffffffffffffffffffffffa91f32ae0fffffffffffffffffffffffffffffffa3507720223b7d'],
];

[$server] = Harness\CacheServer::cluster(1);
$cache = new SelectCache\Cache();
$whole = 0;
foreach ($stored as [$key, $value, $ending, $hex]) {
    $server->command("ms sc:value1$ending " . strlen($hex) / 2 . "\r\n" . hex2bin($hex));
    serialize($cache->get($key, 'a miss')) === serialize($value) ? $whole++ : print "$key differs\n";
}
echo "$whole values are whole\n";
var_dump($cache->increment('counter'), $cache->remember('remembered', fn () => 'computed again') === [1]);
?>
--EXPECT--
16 values are whole
int(42)
bool(true)
