<?php

/** What the generated scripts call. */

// phpcs:disable PSR1.Classes.ClassDeclaration, PSR1.Methods.CamelCapsMethodName

namespace {
    /** These differ between two servers, or two moments. */
    const UNSTEADY = ['SERVER_PORT', 'REMOTE_PORT', 'REQUEST_TIME', 'REQUEST_TIME_FLOAT'];

    final class Box
    {
        public static array $shown = [];
        public static mixed $kept = null;
        public mixed $value = null;

        public static function keep(&$variable): void
        {
            self::$kept = &$variable;
        }

        public static function array_key_exists($key, $array)
        {
            return $array;
        }
    }

    final class Text
    {
        public function __construct(private string $text)
        {
        }

        public function __toString(): string
        {
            Box::$shown[] = 'converted';

            return $this->text;
        }
    }

    final class Finale
    {
        public function __construct(private Closure $work)
        {
        }

        public function __destruct()
        {
            ($this->work)();
        }
    }

    function plain(mixed $value, int $depth = 0): mixed
    {
        if (!is_array($value) || $depth > 5) {
            return is_scalar($value) ? $value : get_debug_type($value);
        }

        return array_map(fn ($inner) => plain($inner, $depth + 1), array_diff_key($value, array_flip(UNSTEADY)));
    }

    /** Adds values to what the page shows. */
    function out(mixed ...$values): void
    {
        Box::$shown[] = json_encode(plain($values), JSON_PARTIAL_OUTPUT_ON_ERROR);
    }

    /** What out() has gathered since the last call. */
    function shown(): string
    {
        return implode("\n", array_splice(Box::$shown, 0)) . "\n";
    }

    function showErrors(): void
    {
        set_error_handler(fn ($level, $message, $file, $line) => out($message, $line, error_reporting()));
    }

    /** cachePage() trusts this, and is told that $agent is derived from it. */
    function agent(): string
    {
        return json_encode($_SERVER['HTTP_USER_AGENT'] ?? null);
    }

    function same(mixed $value): mixed
    {
        return $value;
    }

    function byReference(mixed &$value): mixed
    {
        return $value;
    }

    function advance(mixed &$key): string
    {
        return $key = $key === 'a' ? 'b' : 'a';
    }

    function pick(array $array, mixed $key): mixed
    {
        return $array[$key] ?? 'none';
    }

    function callersArguments(): array
    {
        return debug_backtrace()[1]['args'];
    }

    /** The lines with the word, among those that $work prints. */
    function printed(Closure $work, string $word): array
    {
        ob_start();
        $work();

        return array_values(preg_grep("/$word/", explode("\n", ob_get_clean())));
    }
}

namespace Rogue {
    function array_key_exists($key, $array)
    {
        return $array;
    }

    function second($key, $array)
    {
        return $array;
    }
}
