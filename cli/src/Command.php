<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Exception;
use SelectCache\Hosts;

/** The selectcache command. It is a PHP script so that it has the settings of this host's php.ini. */
final class Command
{
    private const USAGE = <<<'TEXT'
        Usage: selectcache doctor [--dsn DSN] [--user NAME]   check the set-up; the password is SELECTCACHE_PASSWORD
               selectcache top                                hit ratio, costliest reads and writes, and advice
               selectcache metrics                            the totals, for Prometheus
               selectcache pause                              stop cached reads on every host; writes still invalidate
               selectcache resume                             start them again, from an empty cache

        It has the settings of PHP's command line. For others, run: php -c PHP_INI "$(command -v selectcache)" ...
        The exit status is 0 for success, 1 for a problem, and 2 for a wrong command line.

        TEXT;

    /** @param list<string> $arguments */
    public static function run(array $arguments): int
    {
        if ($arguments === []) {
            fwrite(STDERR, self::USAGE);

            return 2;
        }
        $name = strtolower(array_shift($arguments));
        if ($name === 'help' || array_intersect([$name, ...$arguments], ['-h', '--help']) !== []) {
            echo self::USAGE;

            return 0;
        }
        try {
            $options = self::options($arguments, $name === 'doctor' ? ['dsn', 'user'] : []);
            $command = match ($name) {
                'doctor' => static fn (): int => (new Doctor($options['dsn'] ?? null, $options['user'] ?? null))->run(),
                'top' => (new Top())->run(...),
                'metrics' => Metrics::run(...),
                'pause', 'resume' => static fn (): int => self::setPaused($name === 'pause'),
                default => throw new \InvalidArgumentException("unknown command '$name'"),
            };

            return class_exists(Hosts::class) ? $command() : self::fail(self::whyNoExtension());
        } catch (\InvalidArgumentException $error) {
            return 1 + self::fail("{$error->getMessage()}; selectcache --help lists the commands");
        } catch (Exception $error) {
            return self::fail($error->getMessage());
        }
    }

    /**
     * By hand, since getopt() stops at the command's name and passes over what it does not know.
     *
     * @param list<string> $arguments
     * @param list<string> $names
     * @return array<string, string>
     */
    private static function options(array $arguments, array $names): array
    {
        $options = [];
        while ($arguments !== []) {
            [$option, $value] = explode('=', array_shift($arguments), 2) + [1 => null];
            if (!str_starts_with($option, '--') || !in_array(substr($option, 2), $names, strict: true)) {
                throw new \InvalidArgumentException("unexpected argument '$option'");
            }
            $options[substr($option, 2)] = $value ?? array_shift($arguments)
                ?? throw new \InvalidArgumentException("$option needs a value");
        }
        if (isset($options['user']) && !isset($options['dsn'])) {
            throw new \InvalidArgumentException('--user needs --dsn');
        }
        if (preg_match('/[:;]\s*password\s*=/i', $options['dsn'] ?? '')) {
            throw new \InvalidArgumentException('other users can see arguments, so put the password in '
                . 'SELECTCACHE_PASSWORD');
        }

        return $options;
    }

    private static function whyNoExtension(): string
    {
        return extension_loaded('selectcache')
            ? 'this PHP has release ' . phpversion('selectcache') . ' of the extension, which is too old'
            : 'this PHP lacks the extension, so what its scripts write invalidates nothing: add extension=selectcache'
                . ' to ' . (php_ini_loaded_file() ?: 'its php.ini');
    }

    private static function setPaused(bool $paused): int
    {
        if (!Hosts::setPaused($paused)) {
            return self::fail('not every clock server confirmed it; selectcache doctor tells which is down');
        }
        echo $paused ? 'Paused' : 'Resumed', ' the namespace ', ini_get('selectcache.namespace'), ".\n";
        $fault = Doctor::fault();

        return $fault === null ? 0 : self::fail("that may not have reached every host, since $fault");
    }

    private static function fail(string $message): int
    {
        fwrite(STDERR, 'selectcache: ' . Text::plain($message) . "\n");

        return 1;
    }
}
