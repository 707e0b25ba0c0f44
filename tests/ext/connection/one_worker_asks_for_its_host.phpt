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

use Harness\{DatabaseServer, Time, Wait, WebServer};
use Tests\Fixture;

use function Tests\show;

use const Tests\READ;

Time::control();
$schema = Fixture::schema(server: DatabaseServer::start());
$web = WebServer::start(workers: 8);
$web->script('page.php', sprintf(<<<'PHP'
    echo (new SelectCache\Database(...%s, options: ['connectTimeout' => 0]))->queryValue('%s');
    echo ' ', SelectCache\lastQuery()->outcome->name;
    PHP, var_export($schema->login(), true), READ));
$page = fn () => $web->get('/page.php')->body;
Wait::until(fn () => $page() === '5 Hit', 'a hit');

$start = hrtime(true);
$questions = $schema->server->questionsDuring(function () use ($page, &$pages) {
    foreach (range(1, 100) as $turn) {
        $pages[] = $page();
        Time::advance(0.05);
    }
});
show('pages', array_unique($pages), $questions >= 4 && $questions <= 1 + (hrtime(true) - $start) / 1e9);

$schema->server->pause();
Time::advance(1.1);
show('with the database hung', $page());
$schema->server->kill();
Time::advance(1.1);
show('with the database down', array_unique(array_map($page, range(1, 16))));
?>
--EXPECT--
pages: ["5 Hit"] true
with the database hung: "5 Hit"
with the database down: ["5 Hit"]
