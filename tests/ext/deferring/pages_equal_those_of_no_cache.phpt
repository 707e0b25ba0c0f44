--TEST--
Random pages of SET, USE, BEGIN and COMMIT see the same rows, errors, warnings, flags and quoting as with no cache
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php

require __DIR__ . '/../fixture.inc';
require __DIR__ . '/Script.inc';

use Harness\{CacheServer, Door, PhpProcess, Schema};
use Tests\Script;

CacheServer::cluster(1);
Schema::create(Script::TABLES, 'two');
$schema = Schema::create(Script::TABLES, 'one');
$login = $schema->login();
$plain = PhpProcess::withoutExtension();
$plain->run('require $file', ['file' => __DIR__ . '/Script.inc']);

$seeds = (int) (getenv('SELECTCACHE_SEEDS') ?: 150);
$spared = 0;
$sent = fn () => $schema->server->counter('Com_set_option') + $schema->server->counter('Com_change_db');
for ($seed = 1; $seed <= $seeds; $seed++) {
    ini_set('selectcache.transactions', (string) ($seed % 2));
    $page = ['name' => Door::NAMES[$seed % 5], 'login' => $login, 'steps' => Script::draw($seed)];
    $before = $sent();
    $expected = $page['name'] === 'Database'
        ? SelectCache\uncached(fn () => Script::play(...$page))
        : $plain->run('return Tests\Script::play(...unserialize(hex2bin($hex)))', ['hex' => bin2hex(serialize($page))]);
    $usual = $sent() - $before;
    // The first rounds teach the cache what the database answers.
    for ($round = 1; $round <= 3; $round++) {
        $before = $sent();
        $answers = Script::play(...$page);
        if ($answers !== $expected) {
            $at = array_key_first(array_diff_assoc($answers, $expected));
            echo "seed $seed, round $round, {$page['name']}: ", implode('; ', array_slice($page['steps'], 0, $at));
            echo "\n  got $answers[$at]\n  not $expected[$at]\n";
            break;
        }
    }
    $spared += (int) ($sent() - $before < $usual);
}
echo "$seeds pages, of which ", $spared > $seeds / 5 ? 'many' : $spared, " sent fewer settings\n";
?>
--EXPECTF--
%d pages, of which many sent fewer settings
