<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\ArgumentException;
use SelectCache\Exception;
use SelectCache\Hosts;

/** The selectcache command. It is a PHP script so that it has the settings of this host's php.ini. */
final class Command
{
    private const USAGE = <<<'TEXT'
        Usage: selectcache status              whether the cache works here, and what it gains
               selectcache top                 the costliest reads and writes, pages, and advice
               selectcache doctor [--dsn DSN] [--user NAME]
                                               check the set-up, and the database account,
                                               whose password is in SELECTCACHE_DB_PASSWORD
               selectcache flush [--dsn DSN] [--user NAME] [TABLE...]
                                               invalidate everything, or each SCHEMA.TABLE;
                                               with an account, it checks the names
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
            [$options, $tables] = self::parse($arguments, $name);
            $login = self::login($options);
            $command = match ($name) {
                'doctor' => static fn (): int => (new Doctor($login))->run(),
                'status' => Status::run(...),
                'top' => Top::run(...),
                'flush' => static fn (): int => Flush::run($tables, $login),
                '--version', '-v', 'version' => self::showVersion(...),
                'metrics' => Metrics::run(...),
                'pause', 'resume' => static fn (): int => self::setPaused($name === 'pause'),
                default => throw new \InvalidArgumentException("unknown command '$name'"),
            };

            return class_exists(Hosts::class) ? $command() : Outcome::fail(self::whyNoExtension());
        } catch (\InvalidArgumentException | ArgumentException $error) {
            return 1 + Outcome::fail("{$error->getMessage()}; selectcache --help lists the commands");
        } catch (Exception $error) {
            return Outcome::fail($error->getMessage());
        }
    }

    /**
     * By hand, since getopt() stops at the command's name and passes over what it does not know.
     *
     * @param list<string> $arguments
     * @return array{array<string, string>, list<string>} the options, and the tables
     */
    private static function parse(array $arguments, string $command): array
    {
        $names = in_array($command, ['doctor', 'flush'], strict: true) ? ['--dsn', '--user'] : [];
        $options = $tables = [];
        while ($arguments !== []) {
            if ($command === 'flush' && !str_starts_with($arguments[0], '-')) {
                $tables[] = array_shift($arguments);
                continue;
            }
            [$option, $value] = explode('=', array_shift($arguments), 2) + [1 => null];
            if (!in_array($option, $names, strict: true)) {
                throw new \InvalidArgumentException("unexpected argument '$option'");
            }
            $options[substr($option, 2)] = $value ?? array_shift($arguments)
                ?? throw new \InvalidArgumentException("$option needs a value");
        }

        return [$options, $tables];
    }

    /** @param array<string, string> $options */
    private static function login(array $options): ?Login
    {
        if (isset($options['user']) && !isset($options['dsn'])) {
            throw new \InvalidArgumentException('--user needs --dsn');
        }
        if (preg_match('/[:;]\s*password\s*=/i', $options['dsn'] ?? '')) {
            throw new \InvalidArgumentException('other users can see arguments, so put the password in '
                . 'SELECTCACHE_DB_PASSWORD');
        }

        return isset($options['dsn']) ? new Login($options['dsn'], $options['user'] ?? null) : null;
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

    private static function setPaused(bool $paused): int
    {
        if (!Hosts::setPaused($paused)) {
            return Outcome::fail('not every clock server confirmed it; selectcache doctor tells which is down');
        }

        return Outcome::confirm($paused ? 'Paused' : 'Resumed');
    }
}
