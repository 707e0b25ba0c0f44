<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\ArgumentException;
use SelectCache\Exception;
use SelectCache\Hosts;

use function SelectCache\invalidate;
use function SelectCache\invalidateAll;

/** The selectcache command. It is a PHP script so that it has the settings of this host's php.ini. */
final class Command
{
    private const USAGE = <<<'TEXT'
        Usage: selectcache status              whether the cache works here, and what it gains
               selectcache top                 the costliest reads and writes, pages, and advice
               selectcache doctor [--dsn DSN] [--user NAME]
                                               check the set-up, and the database account,
                                               whose password is in SELECTCACHE_DB_PASSWORD
               selectcache flush [TABLE...]    invalidate everything, or each SCHEMA.TABLE
               selectcache pause               stop cached reads on every host
               selectcache resume              start them again, from an empty cache
               selectcache metrics             the totals, for Prometheus
               selectcache --version

        It has the settings of PHP's command line. For others, run:
          php -c PHP_INI "$(command -v selectcache)" ...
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
            $tables = $name === 'flush' ? preg_grep('/^-/', $arguments, PREG_GREP_INVERT) : [];
            $options = self::options(array_diff_key($arguments, $tables), $name === 'doctor' ? ['dsn', 'user'] : []);
            $command = match ($name) {
                'doctor' => static fn (): int => (new Doctor($options['dsn'] ?? null, $options['user'] ?? null))->run(),
                'status' => Status::run(...),
                'top' => Top::run(...),
                'flush' => static fn (): int => self::flush(array_values($tables)),
                '--version', '-v', 'version' => self::showVersion(...),
                'metrics' => Metrics::run(...),
                'pause', 'resume' => static fn (): int => self::setPaused($name === 'pause'),
                default => throw new \InvalidArgumentException("unknown command '$name'"),
            };

            return class_exists(Hosts::class) ? $command() : self::fail(self::whyNoExtension());
        } catch (\InvalidArgumentException | ArgumentException $error) {
            return 1 + self::fail("{$error->getMessage()}; selectcache --help lists the commands");
        } catch (Exception $error) {
            return self::fail($error->getMessage());
        }
    }

    /**
     * By hand, since getopt() stops at the command's name and passes over what it does not know.
     *
     * @param array<int, string> $arguments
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
                . 'SELECTCACHE_DB_PASSWORD');
        }

        return $options;
    }

    private static function whyNoExtension(): string
    {
        return extension_loaded('selectcache')
            ? 'this PHP has release ' . phpversion('selectcache') . ' of the extension, which is too old'
            : 'this PHP lacks the extension, so what its scripts write invalidates nothing: add extension=selectcache'
                . ' to ' . Ini::sharedFile() . (Ini::debianFolder() === null ? '' : ', and run phpenmod selectcache');
    }

    private static function showVersion(): int
    {
        echo 'selectcache ', phpversion('selectcache'), ' (PHP ', PHP_VERSION, ")\n";

        return 0;
    }

    /** @param list<string> $tables */
    private static function flush(array $tables): int
    {
        if (!($tables === [] ? invalidateAll() : invalidate(...$tables))) {
            return self::fail('nothing was invalidated: ' . (Hosts::fault() ?? 'no clock server confirmed it'));
        }
        $what = $tables === [] ? 'everything' : Text::plain(implode(', ', $tables));

        return self::confirm("Invalidated $what in");
    }

    private static function setPaused(bool $paused): int
    {
        if (!Hosts::setPaused($paused)) {
            return self::fail('not every clock server confirmed it; selectcache doctor tells which is down');
        }

        return self::confirm($paused ? 'Paused' : 'Resumed');
    }

    private static function confirm(string $done): int
    {
        echo "$done the namespace ", ini_get('selectcache.namespace'), ".\n";
        $fault = Hosts::fault();

        return $fault === null ? 0 : self::fail("that may not have reached every host, since $fault");
    }

    private static function fail(string $message): int
    {
        fwrite(STDERR, 'selectcache: ' . Text::plain($message) . "\n");

        return 1;
    }
}
