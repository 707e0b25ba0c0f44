--TEST--
A page that exit, an exception, a fatal error or its visitor cut short is not stored
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\{Site, Visit};

$site = Site::start(['memory_limit' => '16M', 'log_errors' => 0]);

$endings = [
    'exit' => 'exit;',
    'die()' => 'die("!");',
    'an exception' => 'throw new Exception();',
    'a handled exception' => 'set_exception_handler(fn () => print "!"); throw new Exception();',
    'a fatal error' => 'trigger_error("no", E_USER_ERROR);',
    'no memory' => 'str_repeat("x", random_int(1, 1) << 30);',
    'a compile error' => 'eval("class stdClass {}");',
    'exit in a function that PHP calls' => 'array_map(fn () => exit, [1]);',
    'exit in a fiber' => '(new Fiber(fn () => exit))->start();',
    'exit in a shutdown function' => 'register_shutdown_function(fn () => exit);',
    'an exception in a shutdown function' => 'register_shutdown_function(fn () => throw new Exception());',
    'a fatal error that is then forgotten' =>
        'register_shutdown_function(error_clear_last(...)); trigger_error("no", E_USER_ERROR);',
    'an exception in a destructor' => '$last = new class { function __destruct() { throw new Exception(); } };',
    'an exception in an output handler' => 'ob_start(fn () => throw new Exception());',
    'a caught exception' => 'try { throw new Exception(); } catch (Exception) { echo " and the rest"; }',
    'return' => 'echo " and the rest"; return;',
];
foreach ($endings as $label => $code) {
    $site->showSecond($label, "echo 'half'; $code");
}
foreach ([301, 308, 300, 404] as $status) {
    $site->showSecond("exit after $status", "header('Location: /new', true, $status); exit;");
}
$site->showSecond('an exception after 301', 'header("Location: /new", true, 301); echo " "; throw new Exception();');

// With no body, the headers are sent as the request ends. The same worker serves the second visit.
foreach (['exit', 'throw new Exception()'] as $code) {
    $site->showSecond("$code in a header callback", "header_register_callback(fn () => $code);");
}

// The first run goes on printing until it finds that its visitor has left.
foreach (['false', 'true'] as $goesOn) {
    $path = $site->page(<<<PHP
        ignore_user_abort($goesOn);
        while (file_get_contents('endless') && !connection_aborted()) {
            echo str_repeat('x', 8192);
            flush();
            usleep(2000);
        }
        echo 'the end';
        PHP);
    file_put_contents("{$site->web->root}/endless", '1');
    (new Visit($site->web, $path))->abort();
    $site->get($site->page('')); // the only worker is free again
    file_put_contents("{$site->web->root}/endless", '0');
    $site->show("the visitor left, ignore_user_abort($goesOn)", $path);
}
?>
--EXPECT--
exit: 200 [miss; last time: cut short] half
die(): 200 [miss; last time: cut short] half!
an exception: 200 [miss; last time: cut short] half
a handled exception: 200 [miss; last time: cut short] half!
a fatal error: 200 [miss; last time: cut short] half
no memory: 200 [miss; last time: cut short] half
a compile error: 200 [miss; last time: cut short] half
exit in a function that PHP calls: 200 [miss; last time: cut short] half
exit in a fiber: 200 [miss; last time: cut short] half
exit in a shutdown function: 200 [miss; last time: cut short] half
an exception in a shutdown function: 200 [miss; last time: cut short] half
a fatal error that is then forgotten: 200 [miss; last time: cut short] half
an exception in a destructor: 200 [miss; last time: cut short] half
an exception in an output handler: 200 [miss; last time: cut short] half
a caught exception: 200 [hit] half and the rest
return: 200 [hit] half and the rest
exit after 301: 301 [hit]
exit after 308: 308 [hit]
exit after 300: 300 [miss; last time: cut short]
exit after 404: 404 [miss; last time: cut short]
an exception after 301: 301 [miss; last time: cut short]
exit in a header callback: 200 [-]
throw new Exception() in a header callback: 500 [-]
the visitor left, ignore_user_abort(false): 200 [miss; last time: cut short] the end
the visitor left, ignore_user_abort(true): 200 [miss; last time: cut short] the end
