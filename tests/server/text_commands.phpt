--TEST--
The classic commands store, change and remove items
--FILE--
<?php
namespace ServerTest;

require __DIR__ . '/server.inc';

transcript(start(), <<<'TEXT'
    set a 7 0 2|hi|get a missing a
    add a 0 0 1|x|replace b 0 0 1|x|append b 0 0 1|x
    append a 0 0 1|>|prepend a 0 0 1|<|get a
    cas a 0 0 1 1|x|cas b 0 0 1 1|x
    set n 0 0 2 noreply|99|incr n 1|decr n 101
    incr a 1
    touch a -1|touch a 5|gat -1 n|get n
    set a 0 0 0||delete a|delete a
    set a 0 0 1|x|flush_all |get a
    set a 0 0 1|xyz|get a
    set a 4294967296 0 1|set a 0 0 4294967297
    set a 0 4102444800 1|x|get a
    POST / HTTP/1.1|flush_all
    get a|quit|get a
    TEXT);
?>
--EXPECT--
set a 7 0 2|hi|get a missing a => STORED|VALUE a 7 2|hi|VALUE a 7 2|hi|END
add a 0 0 1|x|replace b 0 0 1|x|append b 0 0 1|x => NOT_STORED|NOT_STORED|NOT_STORED
append a 0 0 1|>|prepend a 0 0 1|<|get a => STORED|STORED|VALUE a 7 4|<hi>|END
cas a 0 0 1 1|x|cas b 0 0 1 1|x => EXISTS|NOT_FOUND
set n 0 0 2 noreply|99|incr n 1|decr n 101 => 100|0
incr a 1 => CLIENT_ERROR cannot increment or decrement non-numeric value
touch a -1|touch a 5|gat -1 n|get n => TOUCHED|NOT_FOUND|VALUE n 0 3|0  |END|END
set a 0 0 0||delete a|delete a => STORED|DELETED|NOT_FOUND
set a 0 0 1|x|flush_all |get a => STORED|OK|END
set a 0 0 1|xyz|get a => CLIENT_ERROR bad data chunk|ERROR|END
set a 4294967296 0 1|set a 0 0 4294967297 => CLIENT_ERROR bad command line format|CLIENT_ERROR bad command line format
set a 0 4102444800 1|x|get a => STORED|VALUE a 0 1|x|END
POST / HTTP/1.1|flush_all =>
get a|quit|get a => VALUE a 0 1|x|END
