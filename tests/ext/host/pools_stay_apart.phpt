--TEST--
Pools of one master share the host tier only if they agree in namespace, secret, clock servers and user
--SKIPIF--
<?php require __DIR__ . '/../../demo/skip_without_fpm.inc'; ?>
--FILE--
<?php

require __DIR__ . '/Site.inc';

use Harness\{CacheServer, Scratch, WebServer};
use Tests\{Fixture, Site};

use function Tests\expect;

$schema = Fixture::schema();
$pools = [
    'alike' => '',
    'namespace' => 'php_admin_value[selectcache.namespace] = other',
    'secret' => 'php_admin_value[selectcache.secret] = other',
    'without' => 'php_admin_value[selectcache.shared_size] = 0',
];
// Only root can start a pool as another user.
$pools += posix_geteuid() === 0 ? ['user' => 'user = nobody'] : [];
// It comes last, since pools that disagree in this stop each other's caching.
$pools['clocks'] = 'php_admin_value[selectcache.clock_servers] = "' . CacheServer::start()->address . '"';
$web = WebServer::start(ini: ['selectcache.local_size' => 0]);
$web->script('index.php', substr(file_get_contents(__DIR__ . '/page.inc'), strlen('<?php')));
chmod($web->root, 0755);
chmod(dirname($web->root), 0755);
$sockets = Scratch::folder();
$section = fn ($name, $line) => "[$name]\nlisten = $sockets/$name\npm = static\npm.max_children = 1\n$line";
$web->fpm->configure(implode("\n", array_map($section, array_keys($pools), $pools)));

$first = new Site("$web->url/", $schema);
$sites = array_map(fn ($name) => new Site($web->throughPool("$sockets/$name")->url . '/', $schema), array_keys($pools));
foreach (array_combine(array_keys($pools), $sites) as $name => $site) {
    $sql = "SELECT qty AS for_$name FROM item WHERE id = 1";
    $first->read($sql);
    expect('from the host tier', $first->read($sql)['reason'], 'the first pool');
    expect($name === 'alike', $site->read($sql)['reason'] === 'from the host tier', "$name, from the host tier");
    if ($name !== 'clocks') {
        $expected = $name === 'without' ? 'from a cache server' : 'from the host tier';
        expect($expected, $site->read($sql)['reason'], "$name, again");
        expect('from the host tier', $first->read($sql)['reason'], 'the first pool still');
    }
}
echo "done\n";
?>
--EXPECT--
done
