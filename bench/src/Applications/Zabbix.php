<?php

declare(strict_types=1);

namespace Bench\Applications;

use Harness\Process;
use Harness\Programs;
use Harness\Schema;
use Harness\Scratch;
use Harness\WebServer;

/**
 * Debian's Zabbix frontend, served where it is installed, with no Zabbix server. A logged-in user watches hosts and
 * their problems. One visit in 25 comments on a problem, and one in 25 turns a host off or on.
 */
final class Zabbix implements Application
{
    private const FILES = '/usr/share/zabbix';
    private const PRELUDE = __DIR__ . '/../../applications/prelude.php';
    private const SCHEMA_PACKAGE = 'zabbix-server-mysql';
    private const USER = 'user';
    private const HOSTS = 20;
    private const ITEMS_PER_HOST = 5;

    /** The rest of the package's rows are templates, which take long to load. */
    private const FILLED_TABLES = 'role|role_rule|users|usrgrp|users_groups|config|hstgrp';

    private readonly Dice $dice;
    private readonly string $password;
    private readonly string $prepended;

    /** @var list<string> */
    private readonly array $statements;

    public function __construct()
    {
        $this->dice = new Dice();
        $this->password = bin2hex(random_bytes(12));
    }

    /** A copy of a schema would lack its foreign keys and triggers. So this one stays empty, and serve() fills each. */
    public function install(Schema $schema): void
    {
        if (!is_file(self::FILES . '/zabbix.php')) {
            throw new \RuntimeException('apt install --no-install-recommends zabbix-frontend-php');
        }
        [$tables, $triggers, $keys] = preg_split('/^DELIMITER .*$/m', self::packagedSql('schema'));
        preg_match_all('/^INSERT INTO `(?:' . self::FILLED_TABLES . ')` .*$/m', self::packagedSql('data'), $rows);
        $this->statements = array_filter(array_map(trim(...), [
            'SET foreign_key_checks = 0',
            $tables,
            ...explode('$$', $triggers),
            $keys,
            implode("\n", $rows[0]),
            "UPDATE users SET passwd = '" . password_hash($this->password, PASSWORD_BCRYPT) . "' WHERE userid = 1",
            ...array_map($this->host(...), range(1, self::HOSTS)),
            'SET foreign_key_checks = 1',
        ]));
        $this->prepended = self::configure($schema);
    }

    public function serve(Schema $copy, array $ini): WebServer
    {
        array_map($copy->sql(...), $this->statements);
        $ini += ['auto_prepend_file' => $this->prepended, 'date.timezone' => 'UTC'];

        return WebServer::start(self::FILES, $ini, environment: ['ZABBIX_SCHEMA' => $copy->name], extension: false);
    }

    public function homePath(): string
    {
        return '/zabbix.php?action=host.view';
    }

    public function traffic(int $count): \Generator
    {
        yield $this->logIn(...);
        for ($number = 1; $number < $count; $number++) {
            $host = $this->dice->rank(self::HOSTS);
            $text = $this->dice->words(3) . " $number";
            [$path, $shown] = $this->pageToRead($host);
            yield match ($number % 25) {
                10 => static fn (Site $site) => self::comment($site, $host, $text),
                20 => static fn (Site $site) => self::switchLastHost($site, $number % 50 === 20),
                default => static fn (Site $site) => self::read($site, $path, $shown),
            };
        }
    }

    /** @return array{string, string} a path, and a text that its page shows */
    private function pageToRead(int $host): array
    {
        $host = min($host, self::HOSTS - 1);
        $ofHost = "filter_set=1&filter_hostids[]=$host&context=host";

        return match ($this->dice->between(1, 10)) {
            1, 2 => ['/zabbix.php?action=problem.view', 'Problems'],
            3 => ['/zabbix.php?action=widget.problems.view', 'Load 1 is high'],
            4, 5 => ['/zabbix.php?action=host.view.refresh', "host-$host"],
            6, 7 => ["/zabbix.php?action=latest.view.refresh&hostids[]=$host", 'Load 1'],
            8 => ['/zabbix.php?action=host.list', "host-$host"],
            9 => ["/items.php?$ofHost", 'Load 1'],
            10 => ["/triggers.php?$ofHost", 'Load 1 is high'],
        };
    }

    private function logIn(Site $site): ?string
    {
        $form = ['name' => 'Admin', 'password' => $this->password, 'autologin' => 1, 'enter' => 'Sign in'];
        $site->fetch('/index.php', $form, visitor: self::USER);

        return null;
    }

    /** Its pages are full of times, tokens and random ids, so they are not compared. */
    private static function read(Site $site, string $path, string $shown): ?string
    {
        $site->fetchShowing($shown, $path . '&sid=' . self::token($site), self::USER);

        return null;
    }

    private static function comment(Site $site, int $host, string $text): ?string
    {
        self::post($site, 'popup.acknowledge.create', ['eventids' => [$host], 'message' => $text]);

        return self::read($site, "/zabbix.php?action=popup.acknowledge.edit&eventids[]=$host", $text);
    }

    private static function switchLastHost(Site $site, bool $isOff): ?string
    {
        $form = ['hostids' => [self::HOSTS], 'visible' => ['status' => 1], 'status' => (int) $isOff, 'update' => 1];
        self::post($site, 'popup.massupdate.host', $form);

        return self::read($site, '/items.php?filter_set=1&context=host&filter_hostids[]=' . self::HOSTS, $isOff
            ? '<span class="red">Disabled'
            : '<span class="green">Enabled');
    }

    /** @param array<string, mixed> $form */
    private static function post(Site $site, string $action, array $form): void
    {
        $site->fetch("/zabbix.php?action=$action", $form + ['sid' => self::token($site)], visitor: self::USER);
    }

    /** What a form must carry: the second half of the session's id. */
    private static function token(Site $site): string
    {
        return substr(json_decode(base64_decode($site->cookie(self::USER, 'zbx_session')))->sessionid, 16);
    }

    /** A host with items, a value and a trigger for each, and one problem. */
    private function host(int $host): string
    {
        $time = time() - 60 * $host;
        $sql = "INSERT INTO hosts (hostid, host, name, description) VALUES ($host, 'host-$host', 'host-$host', '');
            INSERT INTO hosts_groups (hostgroupid, hostid, groupid) VALUES ($host, $host, 2);
            INSERT INTO interface (interfaceid, hostid, main, type) VALUES ($host, $host, 1, 1);";
        foreach (range(1, self::ITEMS_PER_HOST) as $number) {
            $id = 100 * $host + $number;
            $sql .= "INSERT INTO items (itemid, hostid, interfaceid, name, key_, delay, params, description, posts,
                    headers) VALUES ($id, $host, $host, 'Load $number', 'load[$number]', '1m', '', '', '', '');
                INSERT INTO item_rtdata (itemid) VALUES ($id);
                INSERT INTO history (itemid, clock, value) VALUES ($id, $time, {$this->dice->between(1, 9)});
                INSERT INTO triggers (triggerid, expression, description, priority, value, comments)
                    VALUES ($id, '{{$id}}>5', 'Load $number is high', $number, $number = 1, '');
                INSERT INTO functions (functionid, itemid, triggerid, name, parameter)
                    VALUES ($id, $id, $id, 'last', '$');";
        }
        $problem = "$host, {$host}01, $time, 'Load 1 is high', 1";

        return "$sql INSERT INTO events (eventid, objectid, clock, name, severity, value) VALUES ($problem, 1);
            INSERT INTO problem (eventid, objectid, clock, name, severity) VALUES ($problem)";
    }

    /** The path of the configuration is a constant under /etc. Returns a script that loads its class with another. */
    private static function configure(Schema $schema): string
    {
        $login = ['PORT' => $schema->server->port, 'USER' => $schema->user, 'PASSWORD' => $schema->password];
        $configuration = Scratch::file('zabbix.conf.php', sprintf(
            '<?php $DB = %s + ["DATABASE" => getenv("ZABBIX_SCHEMA")];'
                . ' $ZBX_SERVER = "127.0.0.1"; $ZBX_SERVER_PORT = %d;',
            var_export($login + ['TYPE' => 'MYSQL', 'SERVER' => '127.0.0.1', 'DOUBLE_IEEE754' => true], true),
            Scratch::port(),
        ));
        $class = file_get_contents(self::FILES . '/include/classes/core/CConfigFile.php');

        $copy = Scratch::file('CConfigFile.php', str_replace('/etc/zabbix/zabbix.conf.php', $configuration, $class));

        return Scratch::file('prepended.php', "<?php require '" . self::PRELUDE . "'; require '$copy';");
    }

    /** The package is unpacked in the build folder, since installing it would bring a service. */
    private static function packagedSql(string $name): string
    {
        $folder = Programs::built(self::SCHEMA_PACKAGE);
        $file = "$folder/usr/share/" . self::SCHEMA_PACKAGE . "/$name.sql.gz";
        if (!is_file($file)) {
            $download = Scratch::folder();
            Process::run(['env', '-C', $download, 'apt-get', 'download', self::SCHEMA_PACKAGE]);
            Process::run(['dpkg-deb', '--extract', ...glob("$download/*.deb"), $folder]);
        }

        return gzdecode(file_get_contents($file));
    }
}
