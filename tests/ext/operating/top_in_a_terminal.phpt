--TEST--
selectcache top fills a terminal, follows its size and its keys, and gives it back however it ends
--SKIPIF--
<?php shell_exec('command -v tmux') || exit('skip tmux is missing') ?>
--FILE--
<?php
require __DIR__ . '/command.inc';

use Harness\{Process, Programs, Scratch, Wait};
use Tests\Fixture;

use function Tests\{inWorker, metrics, show};

$schema = Fixture::schema();
inWorker($schema->login(), <<<'PHP'
    $columns = implode(', ', array_map(fn ($number) => "qty AS column_$number", range(1, 150)));
    array_map(fn () => $db->query("SELECT $columns FROM item"), range(1, 50));
    $db->query('SELECT SLEEP(0.3)');
    array_map(fn ($number) => array_map(fn () => $db->query("SELECT qty AS q$number FROM item"), [1, 2]), range(1, 30));
    $db->execute('UPDATE shelf SET label = label');
    PHP);
Wait::until(fn () => metrics()['writes'] > 0, 'the counts');

$folder = Scratch::folder();
$server = new Process(['tmux', '-u', '-f', '/dev/null', '-S', "$folder/tmux", '-D'], stopSignal: 'TERM');
$server->waitForListener("unix://$folder/tmux");
$tmux = fn (string ...$arguments) => Process::run(['tmux', '-u', '-S', "$folder/tmux", ...$arguments]);
$await = fn (string $pattern, string $flags = '-p') => Wait::until(
    fn () => preg_match($pattern, $screen = $tmux('capture-pane', $flags)) ? $screen : null,
    $pattern,
);
$top = [Programs::php(), ...Programs::phpArguments([]), Programs::built('selectcache'), 'top'];
$script = <<<'SH'
    stty -g >"$0/before"; echo my prompt
    sh -c 'echo $$ >"$0/pid"; exec "$@"' "$0" "$@"
    echo $? >"$0/status"
    until stty -g | cmp -s - "$0/before"; do sleep 0.05; done; echo restored; read -r _
    SH;
$start = function (string ...$environment) use ($tmux, $await, $script, $folder, $top) {
    $command = ['env', ...$environment, 'sh', '-c', $script, $folder, ...$top];
    $tmux('new-session', '-d', '-x', '80', '-y', '24', ...$command);

    return $await('/q quit/', '-ep');
};
$end = function (string $how) use ($tmux, $await, $folder) {
    $await('/my prompt.*restored/s');
    $modes = trim($tmux('display-message', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}'));
    show($how, (int) file_get_contents("$folder/status"), $modes);
    $tmux('kill-session');
};
$hasColour = fn (string $screen) => (bool) preg_match('/\e\[(\d+;)*[34][0-7][;m]/', $screen);

show('colour', $hasColour($start('-u', 'NO_COLOR')));
$await('/\A selectcache .*\nNet .*▼database.*\n.*SELECT SLEEP/s');
$await('/\A(.*\n){22}.*\S.*\n q quit.*\n\z/');
$tmux('send-keys', 's', 's');
$await('/▼reads.*\n.* 50 .*SELECT \.\.\. FROM item/');
$tmux('send-keys', 'Enter');
$await('/SELECT qty AS column_1, qty AS column_2,/');
$tmux('send-keys', 'End');
$await('/column_150\s+FROM\s+item/');
$tmux('send-keys', 'Escape');
$await('/▼reads/');
$tmux('send-keys', 'r');
$await('/▲reads.*\n.*SELECT SLEEP/');
$tmux('send-keys', 'End');
$await('/SELECT \.\.\. FROM item/');
$tmux('resize-window', '-x', '150', '-y', '90');
$await('/\A(.*\n){89} q quit.*\n\z/');
$tmux('send-keys', 'Right');
$await('/UPDATE shelf SET label = label/');
$tmux('resize-window', '-x', '12', '-y', '3');
$tmux('send-keys', 'Right', 'Enter', 'Down', 's', 'Right', 'Enter', 'End', 's', 'Left', 'Left');
$tmux('resize-window', '-x', '80', '-y', '24');
$await('/UPDATE shelf SET label = label/');
$tmux('send-keys', 'q');
$end('q');

show('NO_COLOR', $hasColour($start('NO_COLOR=1')));
$tmux('send-keys', 'C-c');
$end('Ctrl-C');
foreach (['TERM', 'KILL'] as $signal) {
    $start();
    Process::run(['sh', '-c', "kill -$signal \$(cat \"\$0\")", "$folder/pid"]);
    $end($signal);
}
?>
--EXPECT--
colour: true
q: 0 "0 1 1"
NO_COLOR: false
Ctrl-C: 0 "0 1 1"
TERM: 143 "0 1 1"
KILL: 137 "0 1 1"
