--TEST--
Keys go where php-memcached puts them, under ketama and under modulo
--SKIPIF--
<?php echo extension_loaded('memcached') ? '' : 'skip needs the memcached extension'; ?>
--FILE--
<?php

use SelectCache\{Cache, Distribution};

// Neither client connects in order to place a key.
mt_srand(1);
$hosts = [fn ($n) => "127.0.0.$n", fn ($n) => "cache-$n.invalid", fn ($n) => "::ffff:127.0.0.$n", fn ($n) => "/no/$n"];
$compared = $different = 0;
foreach ([...range(1, 12), 25, 31, 47, 61, 100] as $count) {
    foreach ([[Distribution::Ketama, 1], [Distribution::Ketama, 50], [Distribution::Modulo, 5]] as [$kind, $heaviest]) {
        $peer = new Memcached();
        $peer->setOption(Memcached::OPT_LIBKETAMA_COMPATIBLE, $kind === Distribution::Ketama);
        $list = $hostOf = [];
        for ($n = 1; $n <= $count; $n++) {
            $host = $hosts[mt_rand(0, 3)]($n);
            [$port, $weight] = $host[0] === '/' ? [0, 1] : [11211 + mt_rand(0, 1), mt_rand(0, $heaviest)];
            $name = $port === 0 ? $host : (str_contains($host, ':') ? "[$host]:$port" : "$host:$port");
            $peer->addServer($host, $port, $weight);
            $list[] = $port === 0 ? $name : "$name:$weight";
            $hostOf[$name] = $host;
        }
        $cache = new Cache($list, $kind);
        $peer->setOption(Memcached::OPT_BINARY_PROTOCOL, true);
        for ($i = 0; $i < 1000; $i++, $compared++) {
            $key = $i % 2 === 0 ? "user:$i" : 'é' . str_repeat(chr(mt_rand(33, 255)), mt_rand(1, 100));
            $different += $hostOf[$cache->serverFor($key)] !== $peer->getServerByKey($key)['host'];
        }
    }
}
echo "$different of $compared differ\n";
?>
--EXPECT--
0 of 51000 differ
