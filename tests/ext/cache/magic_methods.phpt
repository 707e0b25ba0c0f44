--TEST--
A value's magic methods may use the cache, and may throw
--FILE--
<?php

require __DIR__ . '/../../../harness/autoload.php';

final class Visitor
{
    public function __construct(public string $name)
    {
    }

    public function __serialize(): array
    {
        $GLOBALS['cache']->set("note on $this->name", [str_repeat($this->name, 2)]);

        return [$this->name];
    }

    public function __unserialize(array $data): void
    {
        $this->name = $data[0] === 'ghost' ? throw new LogicException('gone') : $data[0];
        $this->name .= '/' . $GLOBALS['cache']->get("note on $this->name")[0];
    }
}

Harness\CacheServer::cluster(1);
$cache = new SelectCache\Cache();
$cache->setMultiple(['a' => new Visitor('a'), 'b' => new Visitor('b'), 'ghost' => new Visitor('ghost')]);
echo json_encode($cache->getMultiple(['a', 'b'])), "\n";

$reads = [fn () => $cache->getMultiple(['a', 'ghost', 'b']), fn () => $cache->remember('ghost', fn () => 1)];
foreach ($reads as $read) {
    try {
        $read();
    } catch (LogicException $error) {
        echo $error->getMessage(), "\n";
    }
}
?>
--EXPECT--
{"a":{"name":"a\/aa"},"b":{"name":"b\/bb"}}
gone
gone
