<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** This PHP's settings, and where they are kept. */
final class Ini
{
    public const LOADS_EXTENSION = '/^\s*extension\s*=[^;\n]*selectcache/mi';

    /** Such as /etc/php/8.4, if each SAPI has a folder in it. */
    public static function debianFolder(): ?string
    {
        $own = dirname((string) php_ini_loaded_file());

        return basename($own) === 'cli' ? dirname($own) : null;
    }

    /** The one file that every SAPI reads, or can be made to. */
    public static function sharedFile(): string
    {
        $scanned = preg_split('/\s*,\s*/', trim((string) php_ini_scanned_files()), flags: PREG_SPLIT_NO_EMPTY);
        $loads = static fn (string $file): bool => (bool) preg_match(self::LOADS_EXTENSION, self::read($file));
        $loader = current(array_map(realpath(...), array_filter($scanned, $loads)));
        $debian = self::debianFolder();

        return match (true) {
            $loader !== false && ($debian === null || !str_starts_with($loader, "$debian/cli/")) => $loader,
            $debian !== null => "$debian/mods-available/selectcache.ini",
            php_ini_loaded_file() !== false => php_ini_loaded_file(),
            default => $scanned === [] ? 'php.ini' : dirname($scanned[0]) . '/selectcache.ini',
        };
    }

    public static function read(string $file): string
    {
        return is_readable($file) ? (string) file_get_contents($file) : '';
    }

    public static function isOn(string $value): bool
    {
        return (bool) preg_match('/^\s*(1|on|yes|true)\s*$/i', $value);
    }
}
