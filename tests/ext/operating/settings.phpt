--TEST--
Settings take input as people type it, and a bad value is refused with its cause
--FILE--
<?php
set_error_handler(fn ($level, $message) => print("$message\n"));
$good = [
    'servers' => ' a:11211 , b , [::1]:11212:2, /run/cache.sock,', 'clock_servers' => 'a:11211,',
    'distribution' => ' Modulo', 'ttl' => ' 60 ', 'local_size' => '64m', 'clock_reuse_ms' => 'AUTO',
    'require_follower' => 'On', 'exclude_tables' => 'shop.Sessions, `log_*`,', 'namespace' => 'shop-2.eu',
];
$bad = [
    'servers' => 'a:port', 'clock_servers' => 'a,b,c', 'distribution' => 'random', 'ttl' => '5m', 'timeout_ms' => '0',
    'local_size' => 'lots', 'clock_reuse_ms' => '-1', 'require_follower' => 'perhaps', 'namespace' => 'a:b',
    'credentials' => 'hunter2', 'exclude_tables' => 'carts, sessions logs',
];
foreach ($good as $name => $value) {
    ini_set("selectcache.$name", $value) === false && print("$name was refused\n");
}
foreach ($bad as $name => $value) {
    $before = ini_get("selectcache.$name");
    ini_set("selectcache.$name", $value);
    ini_get("selectcache.$name") === $before || print("$name changed\n");
}
// What PHP makes of `On` and of `a|b`, and a port by itself.
foreach (['1', '0', 'a, 11211'] as $value) {
    ini_set('selectcache.servers', $value);
}
?>
--EXPECTF--
Invalid selectcache.servers: %sa:port%s
Invalid selectcache.clock_servers: at most 2 clock servers can be named, not 3
Invalid selectcache.distribution: it must be ketama or modulo
Invalid selectcache.ttl: "5m" is not a whole number from 1 to 2592000
Invalid selectcache.timeout_ms: "0" is not a whole number from 1 to 60000
Invalid selectcache.local_size: it must be a size such as 16M, 512K or 0
Invalid selectcache.clock_reuse_ms: "-1" is not a whole number from 0 to 60000
Invalid selectcache.require_follower: it must be 1 or 0
Invalid selectcache.namespace: a namespace is 1 to 64 letters, digits, '_', '-' or '.'
Invalid selectcache.credentials: it must be user:password
Invalid selectcache.exclude_tables: "sessions logs" must be like shop.sessions or log_*, with commas between tables
Invalid selectcache.servers: bad cache server "1": a number is no host; %s goes in double quotes
Invalid selectcache.servers: bad cache server "0": a number is no host; %s goes in double quotes
Invalid selectcache.servers: bad cache server "11211": a number is no host; write host:port, with commas between servers
