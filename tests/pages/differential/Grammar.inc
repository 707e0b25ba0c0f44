<?php

declare(strict_types=1);

namespace Tests\Pages;

/**
 * Writes a page from a grammar that puts the superglobals wherever PHP's syntax has room, sensible or not. So its
 * warnings, exceptions and compile errors are compared too, with their lines.
 */
final class Grammar
{
    /** A word in angle brackets is a rule. Past a depth, only the choices before a null are taken. */
    private const RULES = [
        'array' => ['_GET', '_COOKIE', '_COOKIE', '_COOKIE', '_REQUEST'],
        'local' => ['c', 'c', 'd'],
        'name' => ['<array>', '<local>'],
        'word' => ['a', 'a', 'b', 'm', 'x', '1', 'utm_source'],
        'key' => [
            "'<word>'", "'<word>'", "same('<word>')", "step('<word>')", '$k', '1', null,
            '<value>', '<value>', '1.5', 'true', 'null', '[]', '$undefined', "new Text('a')", "(\$k = 'b')", '$k++',
        ],
        'whole' => [
            '$<array>', '$<array>', '$<array>', '$<local>', '$<local>', "\$GLOBALS['<name>']", "\${'<name>'}", '$$n',
            null, '${<string>}', '$GLOBALS[<string>]', 'Box::$kept', '$box->value',
        ],
        'string' => ["'<name>'", "step('<name>')", "new Text('<name>')", '$n', "'' . '<name>'", null, '<key>'],
        'element' => [
            '<whole>[<key>]', '<whole>[<key>]', "<whole>[\n<key>\n]", "\$_SERVER['HTTP_X_A']", '$_SERVER[<key>]', null,
            '<whole>[<key>][<key>]', '$_ENV[<key>]',
        ],
        'variable' => ['<element>', '<element>', '<element>', '<element>', '<whole>', null, '<element>->value'],
        'target' => ['<variable>', '<variable>', '<variable>', '$<local>', null, '<whole>[]'],
        'value' => [
            '<element>', '<element>', "(<element> ?? 'none')", '<variable>', "'<word>'", null,
            '(<variable> ?? <value>)', 'isset(<variable>)', 'isset(<variable>, <variable>)', 'empty(<variable>)',
            '@<variable>', '<element>?->value', '(<target> = <value>)', '(<target> = &<target>)',
            '(<variable> ??= <value>)', '(<target> .= <value>)', '(<target> += <value>)', '(<variable>++)',
            "(\$<array>[\$k] .= \$k = '<word>')", "(\$\$n ??= \$n = '<name>')", "\$GLOBALS[\$n][\$n = '<name>']",
            '($<array>[$k] .= advance($k))', '$<array>[$k][advance(key: $k)]', 'same($<array>[$k], $k = 1)',
            '($<array>[$k]->value = advance($k))', '($d[$<array>[$k]] = advance($k))',
            '([<key> => <target>] = <value>)', '([<key> => &<target>] = <variable>)',
            '([<target>, <target>] = <whole>)', '[<value>, <key> => <value>]',
            '[&<target>]', '[...<whole>]', '(<value>)[<key>]',
            '(<value> ? <value> : <value>)', '(<value> . <value>)', '(<value> == <value>)', '(<value> && <value>)',
            '(array) <value>', 'count(<whole>)', 'same(<value>)', 'byReference(<target>)', '$unknown(<variable>)',
            'pick(key: <key>, array: <whole>)', 'array_pop(<variable>)', '<exists>(<key>, <whole>)',
            '<exists>(<key>, <value>)', '<exists>(<whole>)', '<exists>(...[<key>], ...[<whole>])',
            '<exists>(array: <whole>, key: <key>)', '<exists>(...)(<key>, <whole>)', '<exists>(<key>, <whole>, 1)',
            'compact(<string>)', "extract(['<local>' => <value>])", "(get_defined_vars()['<name>'] ?? 0)",
            '"$<name>[<word>] $<name>[$k]"', '"{$<name>[<key>]}"', '"${<name>[<key>]}"', '"$<name>"',
            '(fn () => <value>)()', '(fn &() => <variable>)()', '(function () <uses> { <body> return <value>; })()',
            'match (<value>) { <value> => <value>, default => <value> }', 'assert(<value> && false)',
            'assert((function () { <body> })())', 'getenv(<key>)', 'filter_input(INPUT_COOKIE, <key>)',
            'iterator_to_array((function () { <body> yield <value>; yield from <whole>; })())',
            "(new class (<value>) { function __construct(public \$value) { <body> } })->value",
        ],
        'exists' => ['array_key_exists', 'array_key_exists', '\array_key_exists', '\Rogue\array_key_exists'],
        'uses' => ['', '', 'use ($<local>)', 'use (&$<local>)', 'use ($k, $n)'],
        'copy' => ['$<local> = $<array>;', "\$<local> = ['<word>' => \$<array>, '<word>' => \$<array>];"],
        'statement' => [
            'out(<value>);', 'out(<value>);', 'out(<value>);', '<copy>', 'out($<local>[<key>] ?? 0);', null,
            '<value>;', 'unset(<variable>);', "\$<array>[\$k] = \$k = '<word>';", "\$\$n = \$n = '<name>';",
            '<target> = <value>;', 'if (<value>) { <statement> }',
            'foreach (<value> as <target>) { out(1); }', 'foreach (<whole> as $j => &$d) { out($j); break; }',
            'global $<name>;', 'global $$n;', "\$n = '<name>';", '(function () { <body> })();',
            '(function ($c) { <body> })(<value>);', '(function () { static $d; <body> })();', '<rare>',
        ],
        'rare' => [
            'out(<value>);', 'static $s = <element>;', 'function f($p = <element>) {}', 'out(<whole>[]);',
            'isset(<whole>[]);', 'unset(<whole>[]);', '$GLOBALS = <value>;', '$GLOBALS[] = 1;', 'out(isset($GLOBALS));',
            'function () use ($<array>) {};', 'function ($<array>) {};', 'const C = <exists>(<key>, <whole>);',
            'try { throw new Error(); } catch (Error $<name>) {}', 'byReference($GLOBALS);', 'isset(<value>);',
        ],
        'try' => ["\ntry { <statement> } catch (Throwable \$e) { out(\$e->getMessage(), \$e->getLine()); }"],
        'body' => ['<start> <copy> <try> <look>', '<start> <copy> <try> <try> <look>', '<start> <try> <try>'],
        'start' => ["\$k = '<word>'; \$n = '<name>';"],
        'look' => ['', 'out($c<path> ?? 0, $d<path> ?? 0);', 'out($c<path> ?? 0, $d<path> ?? 0);'],
        'path' => ["['<word>']", "['<word>']['a']"],
        'namespace' => ['', '', 'namespace Shop; use Box, Text, Throwable, Error;'],
        'page' => ['<try> <try>', '<try> <try> <try> <look>', '(function () { <body> })();'],
    ];

    private const INPUTS = ['cookie a', 'cookie b', 'cookie 1', 'cookie m[x]', 'header X-A', 'query utm_source'];
    private const DEEPEST = 7;

    public static function write(int $seed, Dice $dice): Script
    {
        $index = <<<'PHP'
            require_once '../runtime.php';
            function step($value) { out('step', $value); return $value; }
            showErrors();
            SelectCache\cachePage();
            [$k, $n, $unknown, $box] = ['a', '_COOKIE', same('byReference'), new Box()];
            include 'page.php';
            echo shown();
            PHP;
        $files = ['index.php' => $index, 'page.php' => self::expand('<namespace> <page>', $dice, 0)];

        return new Script($files, self::INPUTS);
    }

    private static function expand(string $text, Dice $dice, int $depth): string
    {
        return preg_replace_callback('/<([a-z]+)>/', static function (array $found) use ($dice, $depth): string {
            $choices = self::RULES[$found[1]];
            if ($dice->between(2, self::DEEPEST) < $depth) {
                $choices = array_slice($choices, 0, array_search(null, $choices, true) ?: null);
            }

            return self::expand($dice->pick(array_filter($choices, is_string(...))), $dice, $depth + 1);
        }, $text);
    }
}
