<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** The other SAPIs of Debian's layout, such as /etc/php/8.4/fpm beside /etc/php/8.4/cli, and PHP-FPM's pools. */
final class Neighbours
{
    /** @var array<string, ?array<string, string>> settings by folder or pool; null without the extension */
    public array $settings = [];

    /** @var array<string, array<string, string>> the same, without what a pool sets after PHP has started */
    public array $atStart = [];

    /** @var list<string> the SAPIs that are installed, but not seen in use */
    public array $unused = [];

    public function __construct()
    {
        $root = Ini::debianFolder();
        $folders = $root === null ? [] : array_map(dirname(...), glob("$root/*/php.ini"));
        foreach (array_diff($folders, ["$root/cli"]) as $folder) {
            if (self::isInUse($folder)) {
                $this->add($folder);
            } else {
                $this->unused[] = basename($folder);
            }
        }
    }

    private function add(string $folder): void
    {
        $texts = array_map(Ini::read(...), ["$folder/php.ini", ...glob("$folder/conf.d/*.ini")]);
        if (preg_grep(Ini::LOADS_EXTENSION, $texts) === []) {
            $this->settings[$folder] = null;

            return;
        }
        $settings = array_replace(...array_map(self::parse(...), $texts));
        foreach (glob("$folder/pool.d/*.conf") ?: [$folder] as $place) {
            $lines = $place === $folder ? [] : explode("\n", Ini::read($place));
            $pairs = preg_filter('/^\s*php_(?:admin_)?(?:value|flag)\[(.+?)\]/', '$1', $lines);
            $this->settings[$place] = self::parse(implode("\n", $pairs)) + $settings;
            $this->atStart[$place] = $settings;
        }
    }

    private static function isInUse(string $folder): bool
    {
        $version = basename(dirname($folder));
        $apache = dirname($folder, 3) . '/apache2';

        return match (basename($folder)) {
            'fpm' => self::mayRun('php-fpm', "($folder/"),
            'apache2' => file_exists("$apache/mods-enabled/php$version.load"),
            'cgi' => file_exists("$apache/conf-enabled/php$version-cgi.conf") || self::mayRun('php-cgi', ''),
            default => false,
        };
    }

    /** Whether a program runs with this text in its title, or other users' processes are hidden. */
    private static function mayRun(string $program, string $text): bool
    {
        foreach (glob('/proc/[0-9]*') ?: [] as $process) {
            $isIt = str_starts_with((string) @file_get_contents("$process/comm"), $program);
            if ($isIt && str_contains((string) @file_get_contents("$process/cmdline"), $text)) {
                return true;
            }
        }

        return !is_readable('/proc/1/comm');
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
