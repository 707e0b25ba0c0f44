<?php

declare(strict_types=1);

namespace Harness;

/** Where the programs are. The options of `./run test` arrive here through the environment. */
final class Programs
{
    public static function root(): string
    {
        return dirname(__DIR__);
    }

    /** A path in the build folder, such as built('selectcached'). */
    public static function built(string $name): string
    {
        return (getenv('SELECTCACHE_BUILD') ?: self::root() . '/build') . "/$name";
    }

    public static function extension(): string
    {
        return getenv('SELECTCACHE_EXTENSION') ?: self::built('selectcache.so');
    }

    /** The PHP under test. */
    public static function php(): string
    {
        return getenv('SELECTCACHE_PHP') ?: PHP_BINARY;
    }

    /** The php-config of the PHP under test. */
    public static function phpConfig(): string
    {
        return getenv('SELECTCACHE_PHP_CONFIG') ?: 'php-config';
    }

    /** Compiles one C file into an extension for the PHP under test. */
    public static function buildExtension(string $source): string
    {
        $file = Scratch::folder() . '/' . basename($source, '.c') . '.so';
        $includes = explode(' ', trim(Process::run([self::phpConfig(), '--includes'])));
        Process::run(['cc', '-shared', '-fPIC', '-D_GNU_SOURCE', ...$includes, '-o', $file, $source]);

        return $file;
    }

    /** The PHP-FPM that belongs to the PHP under test, or null if it has none. */
    public static function fpm(): ?string
    {
        $folder = dirname(self::php(), 2) . '/sbin';
        $names = ["$folder/php-fpm" . PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION, "$folder/php-fpm"];

        return current(array_filter($names, is_executable(...))) ?: null;
    }

    public static function mysqld(): string
    {
        return getenv('SELECTCACHE_MYSQLD') ?: self::find('mariadbd') ?? self::installed('mysqld');
    }

    public static function cacheServer(): string
    {
        return self::usesStockMemcached() ? self::installed('memcached') : self::built('selectcached');
    }

    public static function usesStockMemcached(): bool
    {
        return (bool) getenv('SELECTCACHE_MEMCACHED');
    }

    /** Looks on the PATH and in /usr/sbin, which an ordinary user's PATH leaves out. */
    public static function find(string $name): ?string
    {
        foreach ([...explode(':', (string) getenv('PATH')), '/usr/sbin'] as $folder) {
            if (is_executable("$folder/$name")) {
                return "$folder/$name";
            }
        }

        return null;
    }

    public static function installed(string $name): string
    {
        return self::find($name) ?? throw new \RuntimeException("$name is not installed");
    }

    /**
     * The arguments that give a PHP, or a PHP-FPM, these settings. With the extension, the
     * selectcache.* settings of this process are passed on as well.
     *
     * @param array<string, scalar> $ini
     * @param bool|string $extension whether to load it, or the file of another build
     * @return list<string>
     */
    public static function phpArguments(array $ini, bool|string $extension = true): array
    {
        $arguments = [];
        if ($extension) {
            $arguments = ['-d', 'extension=' . ($extension === true ? self::extension() : $extension)];
            foreach (extension_loaded('selectcache') ? ini_get_all('selectcache') : [] as $name => $values) {
                // Another build has defaults of its own, and caches nothing if it is given a name that it lacks.
                $isSet = $values['local_value'] !== $values['global_value'] || get_cfg_var($name) !== false;
                if (is_string($values['local_value']) && ($extension === true || $isSet)) {
                    $ini += [$name => $values['local_value']];
                }
            }
        }
        foreach ($ini as $name => $value) {
            array_push($arguments, '-d', $name . '="' . addcslashes((string) $value, '"\\$') . '"');
        }

        return $arguments;
    }
}
