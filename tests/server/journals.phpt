--TEST--
Journals are served over a socket, show in stats, and fire their timers with nobody asking
--FILE--
<?php
namespace ServerTest;

use Harness\Wait;

require __DIR__ . '/server.inc';

$server = start();
$position = static fn (): string => bin2hex(substr(strstr($server->command('jg n:clock:t'), "\r\n"), 2, 16));
$first = $position();
transcript($server, <<<TEXT
    ms n:clock:t 1 ME|x|ja n:clock:t I00000000000000a1 NYQ== O1|mg n:clock:t v
    jt n:clock:t I00000000000000a1 NYg== O2|mg n:clock:t v
    TEXT);
$reply = $server->command("jg n:clock:t P$first O3");
check('the note comes back', $reply === "VA 21 O3\r\n" . hex2bin(substr($first, 0, -1) . '1') . "\0\0\1\1b\r\n");
check('then there is nothing new', $server->command('jg n:clock:t P' . $position()) === "HD\r\n");

$server->command("ms n:clock:t 1 T1\r\nx\r\njt n:clock:t\r\nms n:clock:t 1 ME\r\ny");
Wait::until(fn () => $server->command('mg n:clock:t') === "EN\r\n", 'the expiry of the set');
$stats = $server->stats();
$names = ['journals', 'journal_open', 'journal_announcements', 'journal_ticks'];
echo json_encode(array_map(fn ($name) => $stats[$name], $names));

$server->restart();
check("\na restart has a new epoch", substr($position(), 0, 16) !== substr($first, 0, 16));
?>
--EXPECT--
ms n:clock:t 1 ME|x|ja n:clock:t I00000000000000a1 NYQ== O1|mg n:clock:t v => HD|HD O1|VA 1|x
jt n:clock:t I00000000000000a1 NYg== O2|mg n:clock:t v => HD O2|EN
the note comes back
then there is nothing new
[1,0,1,2]
a restart has a new epoch
