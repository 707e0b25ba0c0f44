--TEST--
A connection's first write invalidates the schema that init_connect chose, not that of its login
--EXTENSIONS--
mysqli
pdo_mysql
--INI--
selectcache.mysqlnd=all
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\{Door, PhpProcess};
use Tests\Fixture;

use function Tests\{show, warm};

$schema = Fixture::schema(<<<'SQL'
    CREATE USER guest IDENTIFIED BY 'secret';
    GRANT ALL ON test.* TO guest;
    CREATE TABLE unmet AS SELECT * FROM item;
    SQL);
$schema->copy('other')->sql('GRANT ALL ON other.* TO guest');
$admin = $schema->database();

$cases = 0;
try {
    foreach (['all', 'marked'] as $mode) {
        foreach (Door::names() as $name) {
            foreach (['item', 'unmet'] as $table) {
                $admin->execute("SET GLOBAL init_connect = ''");
                $worker = PhpProcess::start(['selectcache.mysqlnd' => $mode]);
                $write = fn (string $table = 'item') => $worker->run(
                    'Harness\Door::open($name, $login)->execute("UPDATE $table SET qty = qty + 1");',
                    ['name' => $name, 'login' => [$schema->dsn, 'guest', 'secret'], 'table' => $table],
                );
                $write();
                $selects = $schema->server->countDuring($write, 'Com_select');
                if ($selects > 0) {
                    show("$mode, $name: SELECTs of a known login's write", $selects);
                }

                $admin->execute("SET GLOBAL init_connect = 'USE other'");
                $qty = fn () => $admin->queryValue("SELECT qty FROM other.$table WHERE id = 1");
                foreach ([1, 2] as $connection) {
                    $before = warm($qty);
                    $write($table);
                    if ($qty() !== $before + 1) {
                        show("$mode, $name, $table: stale after the write of connection", $connection);
                    }
                    $cases++;
                }
            }
        }
    }
} finally {
    $schema->sql("SET GLOBAL init_connect = ''");
}
show('cases', $cases);
?>
--EXPECT--
cases: 40
