--TEST--
Arguments that cannot be used are refused with the cause
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

use SelectCache\Cache;

$cache = new Cache([Harness\CacheServer::start()->address]);
$calls = [
    fn () => new Cache(),
    fn () => new Cache([]),
    fn () => new Cache([['a', 11211]]),
    fn () => new Cache(['a:port']),
    fn () => new Cache(['a', 'a:11211']),
    fn () => $cache->__construct(['a']),
    fn () => clone $cache,
    fn () => $cache->get(''),
    fn () => $cache->getMultiple(['a', null]),
    fn () => $cache->setMultiple(['a' => 1, '' => 2]),
    fn () => $cache->set('a', 1, ttl: -1),
    fn () => $cache->add('a', 1, ttl: time()),
    fn () => $cache->set('a', STDIN),
    fn () => $cache->set('a', [fn () => 1]),
];
foreach ($calls as $call) {
    try {
        $call();
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}
var_dump($cache->get('a'));
?>
--EXPECTF--
SelectCache\ConfigurationException: selectcache.servers names no cache server
SelectCache\ArgumentException: The list names no cache server
SelectCache\ArgumentException: A cache server must be a string such as "host:11211", not array
SelectCache\ArgumentException: bad cache server "a:port": the port must be a number from 1 to 65535, %s
SelectCache\ArgumentException: cache server "a:11211" is listed twice
Error: The SelectCache\Cache has already been constructed
Error: Trying to clone an uncloneable object of class SelectCache\Cache
SelectCache\ArgumentException: A cache key must not be empty
SelectCache\ArgumentException: A cache key must be a string, not null
SelectCache\ArgumentException: A cache key must not be empty
SelectCache\ArgumentException: ttl must be %s
SelectCache\ArgumentException: ttl must be %s
SelectCache\ArgumentException: A resource cannot be cached
Exception: Serialization of 'Closure' is not allowed
NULL
