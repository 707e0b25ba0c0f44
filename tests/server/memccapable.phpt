--TEST--
The conformance suite of libmemcached passes, in text and binary
--FILE--
<?php
namespace ServerTest;

use Harness\Process;

require __DIR__ . '/server.inc';

$output = Process::run(['memccapable', '-h', '127.0.0.1', '-p', start()->port, '-t', 60]);
check('54 of 54 pass', substr_count($output, '[pass]') === 54 && !str_contains($output, 'FAIL'), $output);
?>
--EXPECT--
54 of 54 pass
