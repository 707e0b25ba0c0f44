--TEST--
A wrong DSN or option is refused at once, and a wrong login at the first statement
--INI--
zend.exception_ignore_args=0
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Harness\Scratch;
use SelectCache\Database;
use Tests\Fixture;

use function Tests\{show, showError};

use const Tests\{READ, WRITE};

$schema = Fixture::schema();
showError(fn () => new Database('pgsql:host=db'));
showError(fn () => new Database('mysql:database=shop'));
showError(fn () => new Database('mysql:', "a\0b"));
$wrong = [
    ['persistant' => true], [12 => true], ['persistent' => 'no'], ['readTimeout' => 0.5], ['connectTimeout' => -1],
    ['readTimeout' => '5s'], ['tlsCa' => ''], ['tlsKey' => 'key.pem'],
];
foreach ($wrong as $options) {
    showError(fn () => $schema->database($options));
}

$db = $schema->database(['tlsCa' => null, 'readTimeout' => ' 30', 'persistent' => 0]);
showError(fn () => clone $db);
showError(fn () => serialize($db));
showError(fn () => $db->__construct('mysql:'));
show('secrets', str_contains(print_r($db, true) . var_export($db, true), $schema->password));
try {
    new Database('mysql:password=hunter2;port=x', 'user', 'hunter2');
} catch (SelectCache\ArgumentException $error) {
    show('in a trace', str_contains(print_r($error->getTrace(), true), 'hunter2'));
}

showError(fn () => (new Database($schema->dsn, $schema->user, 'wrong'))->query(READ));
showError(fn () => (new Database("$schema->dsn;dbname=absent", $schema->user, $schema->password))->query(READ));
showError(fn () => (new Database("$schema->dsn;charset=utf-9", $schema->user, $schema->password))->query(READ));
showError(fn () => (new Database('mysql:host=127.0.0.1;port=' . Scratch::port()))->execute(WRITE));
?>
--EXPECTF--
ArgumentException: A DSN must begin with "mysql:", as in "mysql:host=db;dbname=shop"
ArgumentException: The DSN has the unknown key "database"; the keys are host, %s
ArgumentException: The user cannot hold a NUL byte
ArgumentException: persistant is not an option; the options are persistent, connectTimeout, %s
ArgumentException: A number, such as one of PDO's attributes, is not an option; the options are %s
ArgumentException: persistent must be true or false
ArgumentException: readTimeout must be whole seconds, from 0 (no limit) to 24 days
ArgumentException: connectTimeout must be whole seconds, from 0 (no limit) to 24 days
ArgumentException: readTimeout must be whole seconds, from 0 (no limit) to 24 days
ArgumentException: tlsCa must be the path of a file
ArgumentException: tlsCert and tlsKey must be given together
Error: Trying to clone an uncloneable object of class SelectCache\Database
Exception: Serialization of 'SelectCache\Database' is not allowed
Error: The Database has been constructed already
secrets: false
in a trace: false
DatabaseException 1045 28000: Access denied for user %s
DatabaseException 1049 42000: Unknown database 'absent'
DatabaseException 2019 HY000: %sutf-9%s
DatabaseException 2002 HY000: %s
