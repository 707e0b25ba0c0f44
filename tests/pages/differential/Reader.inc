<?php

declare(strict_types=1);

namespace Tests\Pages;

/**
 * Writes a page that reads one to three parts of the request, each in one of the ways of ways.txt and in a random
 * place. With so few reads, no other hides one that goes unnoted.
 */
final class Reader
{
    private const COOKIES = [
        'a' => 'cookie a', 'b' => 'cookie b', 1 => 'cookie 1', 'd_e' => 'cookie d.e', 'm' => 'cookie m[x]',
    ];
    private const QUERY = ['q' => 'query q', 'utm_source' => 'query utm_source', 'fbclid' => 'query fbclid'];
    private const VARIABLES = [
        'HTTP_X_A' => 'header X-A', 'HTTP_ACCEPT_LANGUAGE' => 'header Accept-Language',
        'HTTP_USER_AGENT' => 'header User-Agent', 'HTTP_COOKIE' => 'cookie a', 'REMOTE_ADDR' => 'client address',
    ];
    /** Each superglobal's keys, with the input behind each. */
    private const KEYS = [
        '_GET' => self::QUERY, '_COOKIE' => self::COOKIES, '_REQUEST' => self::QUERY + self::COOKIES,
        '_SERVER' => self::VARIABLES, '_ENV' => self::VARIABLES,
    ];

    /** Code that runs CODE. What comes before a `|` is declared in library.php, and FILE is a file with CODE in it. */
    private const PLACES = [
        'CODE',
        'CODE',
        'CODE',
        'include FILE;',
        '(function () { require FILE; })();',
        'eval(substr(file_get_contents(FILE), 5));',
        '(static function () { CODE })();',
        'function NAME() { CODE } | NAME();',
        'function NAME() { CODE } | for ($round = 0; $round < 4; $round++) { NAME(); }',
        'class NAME { function __get($name) { CODE } } | (new NAME())->property;',
        'trait NAME { static function run() { CODE } } | (new class { use NAME; })::run();',
        'function NAME() { yield 1; CODE yield 2; } | foreach (NAME() as $step);',
        '$fiber = new Fiber(function () { Fiber::suspend(); CODE }); $fiber->start(); $fiber->resume();',
        'array_map(function () { CODE }, [1]);',
        'spl_autoload_register(function () { CODE }); class_exists("NAME");',
        'if (($_COOKIE["b"] ?? "") !== "a") { CODE }',
        'if (empty($_SERVER["HTTP_X_A"])) { CODE } else { out($_COOKIE["b"] ?? ""); }',
    ];

    /** Code that runs CODE at some time after cachePage(), and sends what it shows. */
    private const TIMES = [
        'CODE echo shown();',
        'CODE echo shown();',
        'CODE echo shown(); flush();',
        'CODE if (!headers_sent()) { header("X-Shown: " . md5(shown()), false); }',
        'CODE if (!headers_sent()) { http_response_code([200, 404, 410, 403][crc32(shown()) % 4]); }',
        'register_shutdown_function(function () { CODE echo shown(); });',
        '$NAME = new Finale(function () { CODE echo shown(); });',
        'ob_start(function ($page) { CODE return $page . shown(); });',
        'header_register_callback(function () { CODE header("X-Late: " . md5(shown())); });',
    ];

    /** The same, where it stands before cachePage(). */
    private const EARLY_TIMES = [
        'CODE',
        'CODE',
        'CODE header("X-Early: " . md5(shown()), false);',
        'register_shutdown_function(function () { CODE echo shown(); });',
        'ob_start(function ($page) { CODE return $page . shown(); });',
    ];

    /** @var array<string, string> */
    private array $files = ['library.php' => '', 'shows_c.php' => 'out($c);'];
    /** @var list<string> */
    private array $inputs = [];
    private int $names = 0;

    private function __construct(private readonly int $seed, private readonly Dice $dice)
    {
    }

    /** @return list<string> */
    public static function ways(): array
    {
        static $ways;

        return $ways ??= array_values(preg_grep('/^[^#]/', file(__DIR__ . '/ways.txt', FILE_IGNORE_NEW_LINES)));
    }

    /** Seeds take the ways in turn, so any run of count(ways()) seeds has them all. */
    public static function write(int $seed, Dice $dice): Script
    {
        $reader = new self($seed, $dice);
        $ways = [self::ways()[$seed % count(self::ways())]];
        while (count($ways) < 3 && $dice->percent(25)) {
            $ways[] = $dice->pick(self::ways());
        }
        $parts = [[], []];
        foreach ($ways as $way) {
            $isLate = $dice->percent(85);
            // Only top-level code has the superglobals among its variables, and can start any output buffer.
            $isAtTop = str_contains($way, 'printed(')
                || (preg_match('/\$\$|compact|gather|defined_vars|\$\{/i', $way) && $dice->percent(70));
            $place = $isAtTop ? 'CODE' : $dice->pick(self::PLACES);
            $time = $isAtTop ? 'CODE' : $dice->pick($isLate ? self::TIMES : self::EARLY_TIMES);
            $parts[(int) $isLate][] = $reader->wrap($time, $reader->wrap($place, $reader->guarded($way)));
        }
        $reader->files['index.php'] = implode("\n", [
            'require_once "../runtime.php"; require_once "library.php"; showErrors();',
            // PHP makes these three arrays only for code that names them.
            $dice->percent(80) ? 'if (same(false)) { out($_SERVER[0], $_ENV[0], $_REQUEST[0]); }' : '',
            ...$parts[0],
            'SelectCache\cachePage(trusted: ["agent"], derived: ["agent" => agent()]); $GLOBALS["agent"] = agent();',
            ...$parts[1],
            'echo shown();',
        ]);

        return new Script($reader->files, $reader->inputs);
    }

    private function guarded(string $way): string
    {
        $code = $this->filled($way);
        if (preg_match('/^(namespace|use) /', $code)) {
            $code = $this->wrap('include FILE;', $code);
        }

        return "try {\n$code\n} catch (Throwable \$error) { out(\$error->getMessage()); }";
    }

    private function wrap(string $template, string $code): string
    {
        $name = "name{$this->seed}_" . ++$this->names;
        if (str_contains($template, 'FILE')) {
            $this->files["$name.php"] = $code;
        }
        $words = ['CODE' => $code, 'NAME' => $name, 'FILE' => "__DIR__ . '/$name.php'"];
        $halves = explode(' | ', $template);
        if (count($halves) === 2) {
            $this->files['library.php'] .= strtr($halves[0], $words) . "\n";
        }

        return strtr(end($halves), $words);
    }

    private function filled(string $way): string
    {
        $array = match (true) {
            str_contains($way, 'VARIABLE') => '_SERVER',
            str_contains($way, 'INPUT') => $this->dice->pick(['_GET', '_COOKIE', '_SERVER', '_ENV']),
            default => $this->dice->pick(['_COOKIE', '_COOKIE', '_COOKIE', ...array_keys(self::KEYS)]),
        };
        $key = $this->dice->pick(array_keys(self::KEYS[$array]));
        $this->inputs[] = str_contains($way, 'agent') ? 'header User-Agent' : self::KEYS[$array][$key];
        $spellings = ["'$key'", "'$key'", "same('$key')", "'' . '$key'", ...($key === 1 ? ['1', '1.0', 'true'] : [])];

        return strtr($way, [
            '_ARRAY' => $array,
            'KEY' => $this->dice->pick($spellings),
            'WORD' => $key,
            'VARIABLE' => $key,
            'INPUT' => "INPUT$array",
            'INFO_VARIABLES' => 'INFO_VARIABLES',
            'USE_KEY' => 'USE_KEY',
            '\n' => "\n",
        ]);
    }
}
