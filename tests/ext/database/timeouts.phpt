--TEST--
A write that times out is not repeated and leaves no stale rows, and a silent server costs one attempt
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Scratch, Wait};
use SelectCache\Database;
use Tests\Fixture;

use function Tests\{errorOf, show, warm};

use const Tests\READ;

$schema = Fixture::schema();
$db = $schema->database(['readTimeout' => 1]);
$reader = $schema->database();
warm(fn () => $reader->query(READ));

$schema->sql('BEGIN; ' . READ . ' FOR UPDATE');
show('timed out', errorOf(fn () => $db->execute('UPDATE item SET qty = qty + 1 WHERE id = 1')));
show('given up', $reader->query(READ), $reader->query(READ));
$schema->sql('COMMIT');
Wait::until(fn () => !$schema->sql("SELECT 1 FROM information_schema.PROCESSLIST WHERE info LIKE 'UPDATE%'"));
// A server may notice that the client has gone, and roll back.
$truth = $schema->sql(READ);
show('at most once', $truth[0]['qty'] <= 6, $reader->query(READ) === $truth, $db->query(READ) === $truth);

$silent = stream_socket_server('tcp://127.0.0.1:' . $port = Scratch::port());
$db = new Database("mysql:host=127.0.0.1;port=$port;dbname=test", options: ['connectTimeout' => 1]);
show('no greeting', errorOf(fn () => $db->query('SELECT id FROM shelf WHERE label = ?', ["\\'"])));
for ($attempts = 0; @stream_socket_accept($silent, 0); $attempts++) {
}
show('attempts', $attempts);
?>
--EXPECT--
timed out: 2013
given up: [{"qty":5}] [{"qty":5}]
at most once: true true true
no greeting: 2013
attempts: 1
