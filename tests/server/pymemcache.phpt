--TEST--
pymemcache works
--FILE--
<?php
namespace ServerTest;

use Harness\Process;

require __DIR__ . '/server.inc';

echo Process::run(['/usr/bin/python3', '-c', <<<'PYTHON'
    import sys
    from pymemcache.client.base import Client
    client = Client(('127.0.0.1', int(sys.argv[1])))
    client.set_many({'a': 'one', 'n': 1})
    client.append('a', '!')
    value, cas = client.gets('a')
    print(value, client.cas('a', 'two', cas), client.cas('a', 'three', cas), client.incr('n', 2))
    print(client.get_many(['a', 'n', 'missing']), client.stats()[b'curr_items'], client.stats('settings')[b'umask'])
    PYTHON, start()->port]);
?>
--EXPECT--
b'one!' True False 3
{'a': b'two', 'n': b'3'} 2 448
