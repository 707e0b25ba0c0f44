--TEST--
phpinfo() names the clock servers and the state of the mysqlnd door, and hides secrets
--INI--
selectcache.servers=a,b:11212,c
selectcache.secret=hunter2
selectcache.credentials=php:hunter2
--FILE--
<?php
ob_start();
(new ReflectionExtension('selectcache'))->info();
$info = ob_get_clean();
echo implode("\n", preg_grep('/^(Clock|PDO|selectcache.secret)/', explode("\n", $info))), "\n";
var_dump(str_contains($info, 'hunter2'));
?>
--EXPECT--
Clock servers => a:11211, b:11212
Clock reuse => 0 ms
PDO and mysqli (mysqlnd) => inactive: selectcache.mysqlnd is off; set it to marked or all in php.ini
selectcache.secret => (set) => (set)
bool(false)
