<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** The other SAPIs of Debian's layout, such as /etc/php/8.4/fpm beside /etc/php/8.4/cli, and PHP-FPM's pools. */
final class Neighbours
{
    /** @return array<string, ?array<string, string>> settings by folder or pool; null without the extension */
    public static function find(): array
    {
        $own = dirname((string) php_ini_loaded_file());
        $folders = basename($own) === 'cli' ? array_map(dirname(...), glob(dirname($own) . '/*/php.ini')) : [];
        $neighbours = [];
        foreach (array_diff($folders, [$own]) as $folder) {
            $texts = array_map(self::read(...), ["$folder/php.ini", ...glob("$folder/conf.d/*.ini")]);
            if (preg_grep('/^\s*extension\s*=[^;\n]*selectcache/mi', $texts) === []) {
                $neighbours[$folder] = null;
                continue;
            }
            $settings = array_replace(...array_map(self::parse(...), $texts));
            $pools = glob("$folder/pool.d/*.conf");
            foreach ($pools as $pool) {
                $lines = explode("\n", self::read($pool));
                $pairs = preg_filter('/^\s*php_(?:admin_)?(?:value|flag)\[(.+?)\]/', '$1', $lines);
                $neighbours[$pool] = self::parse(implode("\n", $pairs)) + $settings;
            }
            $neighbours += $pools === [] ? [$folder => $settings] : [];
        }

        return $neighbours;
    }

    private static function read(string $file): string
    {
        return is_readable($file) ? (string) file_get_contents($file) : '';
    }

    /** @return array<string, string> */
    private static function parse(string $text): array
    {
        // The extension takes # comments, and secrets that PHP's parser would give up on.
        $text = preg_replace('/(?<=^|[\s"\'])#[^\n]*|^\s*selectcache\.(secret|credentials)\s*=\K.*/m', '', $text);
        $settings = @parse_ini_string($text) ?: [];

        return array_map(static fn (mixed $value): string => implode(',', (array) $value), $settings);
    }
}
