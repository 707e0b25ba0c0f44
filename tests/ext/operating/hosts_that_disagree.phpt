--TEST--
Hosts with no clock server in common stop serving hits and log both lists; those that share one go on
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{CacheServer, PhpProcess, Schema, Scratch, Time, Wait};

use function Tests\{show, write};

use const Tests\{READ, TABLES};

final class Host
{
    /** @var array<string, CacheServer> */
    public static array $servers;
    public static Schema $schema;

    public readonly PhpProcess $php;
    private readonly string $log;

    /** A capital letter is a server, and a small one is the same server by another name. */
    public function __construct(string $namespace, string $servers, string $clockServers = '')
    {
        $this->log = Scratch::file('log', '');
        $this->php = PhpProcess::start([
            'selectcache.namespace' => $namespace,
            'selectcache.servers' => strtr($servers, self::names()),
            'selectcache.clock_servers' => strtr($clockServers, self::names()),
            'selectcache.timeout_ms' => 5000,
            'error_log' => $this->log,
        ]);
        $this->php->run('$db = new SelectCache\Database(...$login)', ['login' => self::$schema->login()]);
    }

    /** @return array<string, string> */
    public static function names(): array
    {
        $names = array_map(fn ($server) => $server->address, self::$servers);

        return $names + array_change_key_case(str_replace('127.0.0.1', 'localhost', $names));
    }

    public static function brief(string $text): string
    {
        return strtr($text, array_flip(self::names()) + [' on ' . gethostname() => '', ' (protocol 2)' => '']);
    }

    public function read(): int
    {
        return $this->php->run('return $db->query($sql)[0]["qty"]', ['sql' => READ]);
    }

    public function write(int $qty): void
    {
        $this->php->run('$db->execute($sql)', ['sql' => write($qty)]);
    }

    public function hits(): bool
    {
        $this->read();

        return self::$schema->server->countDuring($this->read(...)) === 0;
    }

    /** @return list<string> */
    public function conflicts(): array
    {
        preg_match_all('/in common.*: (.*)/', self::brief(file_get_contents($this->log)), $found);

        return $found[1];
    }

    public function state(): string
    {
        $info = $this->php->run('ob_start(); phpinfo(INFO_MODULES); return ob_get_clean()');
        preg_match('/^Query cache => (.*)/m', $info, $row);

        return self::brief($row[1]);
    }
}

Time::control();
Host::$servers = array_combine(['A', 'B', 'C', 'D', 'E'], array_map(fn () => CacheServer::start(), range(1, 5)));
Host::$schema = Schema::create(TABLES);

$pairs = [
    'reversed' => [new Host('reversed', 'A,B,C,D'), new Host('reversed', 'D,C,B,A')],
    'entries' => [new Host('entries', 'E', 'A,B'), new Host('entries', 'E', 'C,D')],
    'spelling' => [new Host('spelling', 'A,B,C'), new Host('spelling', 'a,b,c')],
    'replacing' => [new Host('replacing', 'B,C,D', 'A,B'), new Host('replacing', 'B,C,D', 'A,C')],
];
foreach ($pairs as $name => [$reader, $writer]) {
    Wait::until($reader->hits(...));
    $stateBefore = $writer->state();
    $writer->write($qty = 10 + ($qty ?? 0));
    Wait::until(fn () => $writer->read() && $reader->read() === $qty, "a fresh read in $name");
    show($name, $stateBefore, $reader->hits(), $writer->hits(), $writer->conflicts());
}

[$reader, $writer] = $pairs['reversed'];
Wait::until(fn () => $writer->read() && $reader->read() && $reader->conflicts() !== [], 'the reader to notice too');
show('the other side', $reader->conflicts(), $reader->state());
$writer->php->stop();

$reader = new Host('script', 'A,B,C,D');
Wait::until($reader->hits(...));
$script = new Host('script', 'C,D,A,B');
$script->write(++$qty);
$script->php->stop();
show('a script that writes once', $reader->read() === $qty, $script->conflicts());

[$reader, $writer] = $pairs['replacing'];
$waits = $reader->php->run(<<<'PHP'
    for ($end = microtime(true) + 1.2; microtime(true) < $end; usleep(10000)) {
        $before = SelectCache\stats()['waits'];
        $db->query($sql);
        $isHit = SelectCache\lastQuery()->outcome === SelectCache\Outcome::Hit;
        $waits[] = $isHit ? SelectCache\stats()['waits'] - $before : 1;
    }
    return array_sum($waits) - count($waits);
    PHP);
show('further waits while lists differ, at most one', $waits <= 1);

Time::passRepeats();
Wait::until($pairs['reversed'][0]->hits(...), 'hits once the other host has gone');
Host::$servers['A']->kill();
Wait::until(fn () => $writer->read() && $reader->read() && $reader->conflicts() !== [], 'the loss to be noticed');
show('the shared server died', $reader->conflicts(), $reader->hits());
[$reader, $writer] = $pairs['spelling'];
Wait::until(fn () => $writer->hits() && $reader->hits());
show('one of two shared servers died', $reader->conflicts(), $writer->conflicts());
show('all died', (new Host('none', 'A'))->state());
?>
--EXPECTF--
reversed: "inactive: hosts have no clock server in common: D,C against A,B" false false ["D,C against A,B"]
entries: "inactive: hosts have no clock server in common: C,D against A,B" false false ["C,D against A,B"]
spelling: "active" true true []
replacing: "active" true true []
the other side: ["A,B against D,C"] "inactive: hosts have no clock server in common: %s"
a script that writes once: true ["C,D against A,B"]
further waits while lists differ, at most one: true
the shared server died: ["A,B against A,C"] false
one of two shared servers died: [] []
all died: "inactive: no clock server answers"
