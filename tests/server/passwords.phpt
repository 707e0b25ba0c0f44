--TEST--
With -Y, nothing is served before a login, and the file may have comments, stray spaces and a byte order mark
--FILE--
<?php
namespace ServerTest;

use Harness\Scratch;

require __DIR__ . '/server.inc';

$users = "\u{feff}ann:open sesame \r\n\n \t \n#old:pw\n ; gone: pw\n# Who may log in\n bob : a:#b";
$server = start(['-Y', Scratch::file('users', $users)]);
$binaryGet = pack('CCnx4Nx12', 0x80, 0, 1, 1) . 'a';
$logins = ['ann wrong', 'bob open sesame', '#old pw', 'ann', 'ann open sesame', 'ann open sesame ', 'bob a:#b'];
foreach ([$binaryGet, 'set k 0 0 999999', ...array_map(fn ($login) => set('k', $login), $logins)] as $request) {
    $connection = $server->connect();
    fwrite($connection, "$request\r\nget k\r\n");
    echo trim(fgets($connection)), ', then ', trim(fgets($connection)), "\n";
}
fwrite($connection, "stats\r\nquit\r\n");
echo implode(preg_grep('/auth_/', explode("\r", stream_get_contents($connection)))), "\n";
?>
--EXPECT--
CLIENT_ERROR unauthenticated, then CLIENT_ERROR unauthenticated
CLIENT_ERROR bad command line format, then CLIENT_ERROR unauthenticated
CLIENT_ERROR authentication failure, then CLIENT_ERROR unauthenticated
CLIENT_ERROR authentication failure, then CLIENT_ERROR unauthenticated
CLIENT_ERROR authentication failure, then CLIENT_ERROR unauthenticated
CLIENT_ERROR bad authentication token format, then CLIENT_ERROR unauthenticated
STORED, then END
STORED, then END
STORED, then END

STAT auth_cmds 6
STAT auth_errors 3
