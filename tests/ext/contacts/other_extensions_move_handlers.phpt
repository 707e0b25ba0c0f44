--TEST--
An extension that swaps, borrows or wraps a function's handler breaks no call, hides no contact and costs no trip
--EXTENSIONS--
curl
--FILE--
<?php
require __DIR__ . '/contacts.inc';

use Harness\{PhpProcess, Programs};
use Tests\Fixture;

use function Tests\{expect, show};

$schema = Fixture::schema();
$variables = ['login' => $schema->login(), 'file' => __DIR__ . '/contacts.inc'];
$meddler = Programs::buildExtension(__DIR__ . '/meddler.c');
$ini = ['selectcache.clock_reuse_ms' => 60000];

/** The function, its arguments, what it returns, and whether it is a contact. */
$calls = [
    ['curl_exec', 'curl_init("file:///dev/null")', true, true],
    ['usleep', '1', null, true],
    ['call_user_func', '"strrev", "ab"', 'ba', false],
];
$run = function (array $environment, array $order, array $call) use ($ini, $variables, $schema): void {
    [$function, $arguments, $result, $isContact] = $call;
    $case = implode(', ', [...$environment, basename($order[0]) . ' first']);
    $php = PhpProcess::start($ini + ['extension' => $order[1]], $environment, $order[0]);
    $php->run(<<<'PHP'
        require $file;
        $db = new SelectCache\Database(...$login);
        $read = fn () => $db->query(Tests\READ);
        meddle();
        Tests\warm($read);
        meddle();
        PHP, $variables);
    $page = fn ()
        => $php->run('SelectCache\beginRequest(); return Tests\trips(fn () => array_map($read, range(1, 30)))');
    expect(1, $page(), "$case: trips of 30 reads");
    expect(0, $schema->server->countDuring($page), "$case: SELECTs");
    expect('60000 ms', $php->run('return Tests\clockReuse()'), $case);
    foreach ([$function, 'meddler_borrow'] as $name) {
        expect($result, $php->run("\$call = '$name'; return \$call($arguments)"), "$case: $name()");
        $isContact && expect(1, $php->run('return Tests\trips($read)'), "$case: trips after $name()");
    }
    expect(2, $php->run('return meddle()'), "$case: calls that the extension saw");
    expect(0, $php->stop(), "$case: exit code");
};

$cases = 0;
foreach (['swaps', 'wraps', 'bypasses', 'insists'] as $how) {
    foreach (['at start-up', 'after start-up', 'before the script', 'in the script'] as $when) {
        foreach ([[$meddler, Programs::extension()], [Programs::extension(), $meddler]] as $order) {
            foreach ($calls as $call) {
                $run(['MEDDLE_HOW' => $how, 'MEDDLE_WHEN' => $when, 'MEDDLE_WITH' => $call[0]], $order, $call);
                $cases++;
            }
        }
    }
}
show('cases', $cases);
?>
--EXPECT--
cases: 96
