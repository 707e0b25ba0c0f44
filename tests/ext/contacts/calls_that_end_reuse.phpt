--TEST--
After any call that may hear from another process the clocks are read again, and after no other call
--EXTENSIONS--
apcu
memcached
curl
ffi
pdo_mysql
mysqli
sysvsem
pcntl
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{PhpProcess, Programs, Scratch, Wait};
use Tests\Fixture;

use function Tests\{awaitStatement, show, write};

$schema = Fixture::schema();
$variables = ['login' => $schema->login(), 'server' => Fixture::$servers[0]->port, 'new' => Scratch::folder()];
$variables['licence'] = Programs::root() . '/LICENSE';
$variables['old'] = dirname(realpath(PHP_BINARY));

$through = fn ($name) => ["\$door = Harness\Door::open('$name', \$login); \$door->query(\$sql)", '$door->query($sql)'];

/** Each case is its set-up, and the call that stands between two warm reads. */
$quiet = [
    'nothing' => ['', ''],
    'computing' => ['', 'preg_match("/a/", json_encode([date("c"), md5("a"), random_int(1, 9), new ArrayObject()]))'],
    'an autoloader' => ['', 'file_exists("$new/Missing.php") || is_file("$new/Other.php")'],
    'an old file' => ['', 'file_get_contents(PHP_BINARY, length: 9) . fread(fopen(PHP_BINARY, "r"), 9)'],
    'an old absence' => ['', 'file_exists("$old/missing/deeper.json") || glob("$old/*.json")'],
    'an old folder' => ['', 'readdir(opendir($old))'],
    'a walk of one' => ['', 'foreach (new RecursiveDirectoryIterator($old) as $file) { break; }'],
    'an old file as an object' => ['', '(new SplFileInfo(PHP_BINARY))->getSize()'],
    'including an old file' => ['', 'ob_start(); include $licence; ob_end_clean()'],
    'a stream in memory' => ['', 'fread(fopen("php://temp", "w+"), 9)'],
    'a line in a log' => ['$log = fopen("$new/log", "a")', 'fwrite($log, "line")'],
    'a hit through PDO' => $through('PDO native'),
    'a hit through mysqli' => $through('mysqli query'),
];
$contacts = [
    'a sleep' => ['', 'usleep(1)'],
    'a closure of one' => ['$sleep = usleep(...)', 'array_map($sleep, [1])'],
    'a lock on an old file' => ['$file = fopen(PHP_BINARY, "r")', 'flock($file, LOCK_SH)'],
    'a lock through an object' => ['$file = new SplFileObject(PHP_BINARY)', '$file->flock(LOCK_SH)'],
    'a folder as a lock' => ['', '@mkdir("$new/lock")'],
    'a new file' => ['touch("$new/flag")', 'file_exists("$new/flag")'],
    'a new folder' => ['$folder = opendir($new)', 'readdir($folder)'],
    'a walk of a new folder' => ['$walk = new RecursiveDirectoryIterator($new)', '$walk->next()'],
    'a loop over its names' => [
        '$names = new FilesystemIterator($new, FilesystemIterator::CURRENT_AS_PATHNAME)',
        'foreach ($names as $name);',
    ],
    'a loop over its entries' => ['$walk = new class ($new) extends DirectoryIterator {}', 'foreach ($walk as $file);'],
    'a new file as an object' => ['touch("$new/flag"); $file = new SplFileInfo("$new/flag")', '$file->getSize()'],
    'a new absence' => ['touch("$new/flag"); unlink("$new/flag")', 'file_exists("$new/flag")'],
    'a new link to an old file' => ['symlink(PHP_BINARY, "$new/link")', 'file_exists("$new/link")'],
    'a new source file' => ['touch("$new/data.php")', 'file_get_contents("$new/data.php")'],
    'including one' => ['touch("$new/data.php")', 'include "$new/data.php"'],
    'a socket' => ['$socket = fsockopen("127.0.0.1", $server); fwrite($socket, "mn\r\n")', 'fgets($socket)'],
    'a URL' => ['', '@file_get_contents("http://127.0.0.1:$server/a.php")'],
    'curl' => ['$curl = curl_init("file:///dev/null")', 'curl_exec($curl)'],
    'a command' => ['', '`true`'],
    'a semaphore' => ['$semaphore = sem_get(0)', 'sem_acquire($semaphore); sem_remove($semaphore)'],
    'APCu' => ['', 'apcu_fetch("key")'],
    'Cache' => ['$cache = new SelectCache\Cache()', '$cache->get("key")'],
    'an inherited method' => ['$store = new class extends Memcached {}', '$store->get("key")'],
];
/** These can hear at any time, so even two reads in a row are read twice. */
$lasting = [
    'FFI' => ['FFI::cdef()->new("int")', ''],
    'another PDO driver' => ['try { new PDO("sqlite::memory:"); } catch (PDOException) {}', ''],
    'a fiber that waits inside a call' => [
        '$fiber = new Fiber(fn () => (new SelectCache\Cache())->remember("key", Fiber::suspend(...))); $fiber->start()',
        '',
    ],
];

$start = function (array $ini = []) use ($variables): PhpProcess {
    $php = PhpProcess::start($ini + ['selectcache.clock_reuse_ms' => 60000, 'selectcache.mysqlnd' => 'all']);
    $php->run(<<<'PHP'
        $db = new SelectCache\Database(...$login);
        $sql = 'SELECT qty FROM item WHERE id = 1';
        $read = fn () => $db->query($sql);
        $readsClocks = function () use ($read) {
            $waits = SelectCache\stats()['waits'];
            $read();
            return SelectCache\stats()['waits'] > $waits;
        };
        PHP, $variables);

    return $php;
};
$readsClocks = fn (PhpProcess $php, array $case) =>
    $php->run("$case[0]; \$read(); \$read(); \$read(); $case[1]; return \$readsClocks()");

$jit = ['opcache.enable_cli' => 1, 'opcache.jit' => 'function', 'opcache.jit_buffer_size' => '8M'];
foreach (['interpreted' => [], 'with opcache' => $jit] as $name => $ini) {
    $php = $start($ini);
    $wrong = array_filter($quiet, fn ($case) => $readsClocks($php, $case));
    $wrong += array_filter($contacts, fn ($case) => !$readsClocks($php, $case));
    show("$name: cases, and the wrong ones", count($quiet + $contacts), array_keys($wrong));
    unlink("$variables[new]/link");
}
foreach ($lasting as $name => $case) {
    show($name, $readsClocks($start(), $case));
}

// A statement asks for the next reading as it ends, and that may come with no wait. So these are judged by the rows.
$statements = [
    'a lock inside a SET' => ["SET @held = GET_LOCK('counter', 60)", '$db->execute($held)'],
    'an uncached read' => ['SELECT label FROM shelf', 'SelectCache\uncached(fn () => $db->query($held))'],
];
$holder = new PDO(...$schema->login());
$qty = 10;
foreach ($statements as $name => [$held, $call]) {
    $holder->exec("SET @held = GET_LOCK('counter', 60)");
    $holder->exec('LOCK TABLES shelf WRITE');
    $php = $start();
    $php->begin("\$read(); \$read(); \$read(); $call; return \$read()[0]['qty']", ['held' => $held]);
    awaitStatement($schema, $held);
    (new SelectCache\Database(...$schema->login()))->execute(write(++$qty));
    $holder->exec('UNLOCK TABLES');
    $holder->exec("DO RELEASE_LOCK('counter')");
    show("after $name, the write that it waited for", $php->finish() === $qty);
    $php->stop();
}

$php = $start(['apc.enable_cli' => 1]);
show('a callback under a lock', $php->run('$read(); $read(); return apcu_entry("key", $readsClocks)'));
show('reuse resumes after it', !$readsClocks($php, ['', '']));

$php = $start();
$php->run('pcntl_async_signals(true); pcntl_signal(SIGUSR1, function () use (&$isTold) { $isTold = true; })');
$php->begin('$log = fopen("$new/ready", "a"); $read(); $read(); $read(); fwrite($log, "yes"); while (!$isTold);
    return $readsClocks()');
Wait::until(fn () => @file_get_contents("$variables[new]/ready"), 'the reads');
$php->process->signal(SIGUSR1);
show('a signal', $php->finish());

$script = Scratch::file('compiled.php', '<?php return function () { usleep(1); };');
$php = $start($jit + ['opcache.file_update_protection' => 0]);
show('compiled by the JIT', $readsClocks($php, ["\$call = require '$script'", '$call()']));
show('the JIT is on', $php->run('return opcache_get_status()["jit"]["on"]'));

$php = $start(['selectcache.mysqlnd' => 'off']);
foreach (['PDO native', 'mysqli query'] as $name) {
    show("$name outside the cache", $readsClocks($php, $through($name)));
}
?>
--EXPECT--
interpreted: cases, and the wrong ones: 36 []
with opcache: cases, and the wrong ones: 36 []
FFI: true
another PDO driver: true
a fiber that waits inside a call: true
after a lock inside a SET, the write that it waited for: true
after an uncached read, the write that it waited for: true
a callback under a lock: true
reuse resumes after it: true
a signal: true
compiled by the JIT: true
the JIT is on: true
PDO native outside the cache: true
mysqli query outside the cache: true
