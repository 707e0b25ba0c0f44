--TEST--
FPM's workers are killed and stopped at random while a small host tier wraps: no wrong row, and the others go on
--SKIPIF--
<?php require __DIR__ . '/../../demo/skip_without_fpm.inc'; ?>
--FILE--
<?php

require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Scratch, Wait, WebServer};
use Tests\Fixture;

use function Tests\show;

const BLOWS = 40;

$schema = Fixture::schema();
$web = WebServer::start(workers: 4, ini: [
    'selectcache.shared_size' => '1M',
    'selectcache.local_size' => 0,
    'selectcache.lease_ms' => 600000,
]);
$web->script('index.php', '$db = new SelectCache\Database(...' . var_export($schema->login(), true) . ');' . <<<'PHP'
    if ($_GET['writes']) {
        $db->execute('UPDATE item SET qty = GREATEST(qty, ?) WHERE id = ?', [(int) $_GET['qty'], (int) $_GET['id']]);
    }
    $read = fn () => $db->queryValue('SELECT qty FROM item WHERE id = ?', [(int) $_GET['id']]);
    $isRight = min($read(), SelectCache\memoize("qty $_GET[id]", $read)) >= $_GET['qty'];
    for ($letter = $_GET['letter']; $letter < $_GET['letter'] + 4; $letter++) {
        $bulk = $db->queryValue('SELECT REPEAT(?, 20000) FROM shelf WHERE id = 1', [chr($letter)]);
        $isRight = $isRight && $bulk === str_repeat(chr($letter), 20000);
    }
    $isFromHost = SelectCache\lastQuery()->reason === 'from the host tier';
    // Of a worker that is killed just as it answers, nginx may pass on only the headers.
    header('X-Page: ' . json_encode(['right' => (int) $isRight, 'hits' => (int) $isFromHost]));
    PHP);

$folder = Scratch::folder();
touch("$folder/pages");
$browsers = array_map(fn () => PhpProcess::withoutExtension(), [1 => 1, 2, 3]);
foreach ($browsers as $id => $browser) {
    $browser->begin(<<<'PHP'
        mt_srand($id);
        for ($pages = [], $qty = 0; !file_exists("$folder/stop");) {
            file_put_contents("$folder/pages", '.', FILE_APPEND);
            $writes = (int) (mt_rand(0, 3) === 0);
            $asked = ['id' => $id, 'writes' => $writes, 'qty' => $qty + $writes, 'letter' => mt_rand(50, 120)];
            $response = Harness\Response::fetch("$url/?" . http_build_query($asked));
            if ($response->status !== 502) {
                $pages[] = json_decode($response->header('X-Page'), true, flags: JSON_THROW_ON_ERROR);
                $qty += $writes;
            }
        }
        return $pages;
        PHP, ['id' => $id, 'folder' => $folder, 'url' => $web->url]);
}

$served = fn () => strlen(file_get_contents("$folder/pages"));
mt_srand(1);
for ($blow = 0; $blow < BLOWS; $blow++) {
    $workers = $web->fpm->workerPids();
    $victim = $workers[array_rand($workers)];
    usleep(mt_rand(0, 5000));
    posix_kill($victim, $blow % 3 === 0 ? SIGKILL : SIGSTOP);
    $goal = $served() + 20;
    Wait::until(fn () => $served() >= $goal, 'the other workers to go on');
    $blow % 3 === 0 || posix_kill($victim, SIGCONT);
}
touch("$folder/stop");
$pages = array_merge(...array_map(fn ($browser) => $browser->finish(), $browsers));
$total = fn (string $name) => array_sum(array_column($pages, $name));
show('blows, pages and hits', BLOWS, count($pages), $total('hits'));
show('wrong', count($pages) - $total('right'));
show('both hits and misses', $total('hits') > count($pages) / 10 && $total('hits') < count($pages) * 0.9);
?>
--EXPECTF--
blows, pages and hits: 40 %d %d
wrong: 0
both hits and misses: true
