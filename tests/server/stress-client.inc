<?php

/** One client of the stress test. A value is its key's own word, repeated, so any mix-up or tear shows. */

[, $address, $steps, $seed] = $argv;
mt_srand($seed);
ini_set('default_socket_timeout', '120');
$word = fn (string $key) => md5($key, true);
$connection = stream_socket_client("tcp://$address");

for ($step = 0; $step < $steps; $step++) {
    $typical = [20, 100, 800, 5][intdiv($step, 25) % 4];
    [$writes, $reads] = ['', ''];
    for ($count = 0; $count < 40; $count++) {
        $key = 'key' . mt_rand(0, mt_rand(0, 1) ? 100 : 20000);
        $value = str_repeat($word($key), mt_rand(0, 999) ? mt_rand($typical, 2 * $typical) : mt_rand(1, 150000));
        $mode = ['S', 'S', 'S', 'S', 'E', 'R', 'A', 'P'][mt_rand(0, 7)];
        $writes .= "ms $key " . strlen($value) . " M$mode q T" . mt_rand(0, 2) . "\r\n$value\r\n";
        $writes .= mt_rand(0, 9) ? '' : ["md $key q\r\n", "md $key I q\r\n", "ma count N1 q\r\n"][mt_rand(0, 2)];
        $log = 'log' . mt_rand(0, mt_rand(0, 3) ? 1 : 20000);
        $clock = sprintf('%016x', mt_rand(0, mt_rand(0, 1) ? 3 : 20000));
        $write = sprintf('%s I%016x C%s N%s', $log, mt_rand(0, 999), $clock, str_repeat('YWJj', mt_rand(0, 200)));
        $writes .= ["la $write", "lt $write", "lg $log W$clock", "lf $log B0 T1"][mt_rand(0, 3)] . "\r\n";
        $reads .= 'mg key' . mt_rand(0, mt_rand(0, 3) ? 100 : 20000) . " k v q\r\n";
    }
    $extras = ["stats items\r\n", "stats reset\r\n", "lru_crawler metadump 9\r\n", "flush_all\r\n"];
    // The counters that the test looks at come from the steps after the last reset.
    fwrite($connection, $writes . $reads . ($step % 10 ? '' : $extras[$step < 40 ? $step / 10 : 0]) . "mn\r\n");

    if ($step % 50 === 49) {
        $connection = stream_socket_client("tcp://$address");
        continue;
    }
    while (($line = fgets($connection)) !== "MN\r\n") {
        if ($line === false || str_starts_with($line, 'CLIENT_ERROR') || str_starts_with($line, 'ERROR')) {
            throw new RuntimeException('Unexpected reply ' . json_encode($line));
        }
        if (preg_match('/^VA (\d+)\r/', $line, $found)) {
            stream_get_contents($connection, $found[1] + 2);
        } elseif (preg_match('/^VA (\d+) k(\w+)/', $line, $found)) {
            $value = stream_get_contents($connection, $found[1] + 2);
            if ($value !== str_repeat($word($found[2]), intdiv($found[1], 16)) . "\r\n") {
                throw new RuntimeException("A wrong value for $found[2]");
            }
        }
    }
}
