--TEST--
A pool asks the database about once a second which server it is, and its hits outlast the database
--SKIPIF--
<?php
require __DIR__ . '/../fixture.inc';
echo Harness\Programs::fpm() === null ? 'skip this PHP has no FPM' : '';
?>
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{DatabaseServer, Wait, WebServer};
use Tests\Fixture;

use function Tests\show;

use const Tests\READ;

$schema = Fixture::schema(server: DatabaseServer::start());
$web = WebServer::start(workers: 8);
$web->script('page.php', sprintf(<<<'PHP'
    echo (new SelectCache\Database(...%s, options: ['connectTimeout' => 0]))->queryValue('%s');
    echo ' ', SelectCache\lastQuery()->outcome->name;
    PHP, var_export($schema->login(), true), READ));
$page = fn () => $web->get('/page.php')->body;
Wait::until(fn () => $page() === '5 Hit', 'a hit');

$start = microtime(true);
$questions = $schema->server->questionsDuring(function () use ($page, $start, &$pages) {
    while (count($pages ?? []) < 40 || microtime(true) - $start < 2.1) {
        $pages[] = $page();
        usleep(20_000);
    }
});
show('pages', array_unique($pages), $questions >= 1 && $questions <= 1 + microtime(true) - $start);

$schema->server->pause();
usleep(1_100_000);
show('with the database hung', $page());
$schema->server->kill();
usleep(1_100_000);
show('with the database down', array_unique(array_map($page, range(1, 16))));
?>
--EXPECT--
pages: ["5 Hit"] true
with the database hung: "5 Hit"
with the database down: ["5 Hit"]
