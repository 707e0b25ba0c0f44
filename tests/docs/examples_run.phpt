--TEST--
The manual's PHP examples run, and its INI examples are settings that the extension accepts
--FILE--
<?php
require __DIR__ . '/../../harness/autoload.php';

use Harness\{CacheServer, PhpProcess, Programs, RemoteError, Schema};

/** The contents of a page's code blocks with this label. */
function blocks(string $page, string $label): array
{
    preg_match_all("/^( *)```$label\\n(.*?)^\\1```/ms", file_get_contents($page), $found);

    return str_replace('<?php', '', $found[2]);
}

/** Replaces an example's made-up addresses and logins by those of the test's servers. */
function localized(string $code, array $servers): string
{
    $next = 0;
    $address = function () use ($servers, &$next) {
        return $servers[$next++ % count($servers)]->address;
    };
    $code = preg_replace_callback('/[\w.-]+:11211/', $address, $code);
    $login = '/([\'"])mysql:.*?\1(,\s*[^,)]+,\s*(getenv\(.*?\)|[^,)]+))?/s';

    return preg_replace($login, '$dsn, $user, $password', $code);
}

function runExamples(string $page, Schema $schema, array $servers): int
{
    $php = PhpProcess::start(['selectcache.mysqlnd' => 'marked']);
    $php->run(<<<'PHP'
        $db = new SelectCache\Database($dsn, $user, $password);
        $pdo = new PDO($dsn, $user, $password);
        $mysqli = new mysqli('127.0.0.1', $user, $password, 'shop', $port);
        $cache = new SelectCache\Cache();
        set_error_handler(fn (int $level, string $message) => throw new ErrorException($message));
        ob_start(fn () => '');
        PHP, array_combine(['dsn', 'user', 'password', 'port', 'id'], [...$schema->login(), $schema->server->port, 1]));
    $examples = blocks($page, 'php');
    foreach ($examples as $example) {
        try {
            $php->run(localized($example, $servers));
        } catch (RemoteError $error) {
            echo basename($page), ": $error->class: {$error->getMessage()}\n$example\n";
        }
    }

    return count($examples);
}

function checkSettings(string $page): void
{
    foreach (blocks($page, 'ini') as $block) {
        preg_match_all('/^\s*selectcache\..*/m', $block, $lines);
        $settings = parse_ini_string(implode("\n", $lines[0]));
        foreach (array_diff_key($settings, ini_get_all('selectcache')) as $name => $value) {
            echo basename($page), ": there is no setting $name\n";
        }
        // PHP prints a warning as it starts if it refuses a value.
        PhpProcess::start($settings)->stop();
    }
}

$root = Programs::root();
$servers = CacheServer::cluster(3);
$shop = implode("\n", array_map(file_get_contents(...), glob("$root/sql/*.sql")));
$schema = Schema::create("SET @products = 240; $shop", 'shop');

$examples = 0;
foreach (["$root/README.md", ...glob("$root/docs/{,internals/}*.md", GLOB_BRACE)] as $page) {
    $examples += runExamples($page, $schema, $servers);
    checkSettings($page);
    foreach (blocks($page, 'php fragment') as $fragment) {
        PhpToken::tokenize("<?php $fragment", TOKEN_PARSE);
    }
}
echo $examples >= 5 ? 'The examples ran' : "Only $examples examples were found";
?>
--EXPECT--
The examples ran
