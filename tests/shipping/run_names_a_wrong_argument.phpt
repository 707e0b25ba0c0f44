--TEST--
./run refuses a wrong argument before it installs or builds, and make names a path that phpize cannot use
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{Process, Programs, Scratch};

$build = Scratch::folder();
$commands = ['demo --help', 'demo --prot 80', 'demo --port 65536', 'demo --port=http', 'test --mysqld', 'bench --help'];
foreach ($commands as $command) {
    $run = new Process([Programs::root() . '/run', ...explode(' ', $command)], ['BUILD' => $build]);
    echo $run->wait(), ' ', strtok($run->output(), "\n"), "\n";
}
var_dump(glob("$build/*"));

mkdir($spaced = Scratch::folder() . '/my projects');
Process::run(['env', '-C', Programs::root(), 'cp', '-a', 'Makefile', 'VERSION', 'scripts', 'ext', $spaced]);
$make = new Process(['make', '--silent', '-C', $spaced, 'BUILD=build', 'extension']);
echo $make->wait(), ' ', $make->output();
?>
--EXPECTF--
0 Usage: ./run demo [--port PORT]
2 ./run: demo does not understand '--prot 80'. Usage: ./run demo [--port PORT]
2 ./run: --port needs a number from 1 to 65535, not '65536'
2 ./run: --port needs a number from 1 to 65535, not 'http'
2 ./run: there is no program ''
0 Usage: ./run bench %s
array(0) {
}
2 %s phpize cannot build in a path with a space: set BUILD to a folder without one.  Stop.
