<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** Compares this PHP with the others on this host, and with those anywhere that ran statements in the last minute. */
final class PeerCheck
{
    private const MUST_AGREE = ['selectcache.namespace', 'selectcache.servers', 'selectcache.clock_servers'];

    public function __construct(private readonly Findings $findings)
    {
    }

    /** @param list<array<string, mixed>> $servers */
    public function run(array $servers): void
    {
        $before = $this->findings->problems + $this->findings->warnings;
        $neighbours = self::neighbours();
        foreach ($neighbours as $folder => $settings) {
            $this->checkNeighbour($folder, $settings);
        }
        $clockServers = array_column(array_filter($servers, static fn (array $one) => $one['keepsClocks']), 'name');
        $own = [
            'host' => gethostname(),
            'sapi' => PHP_SAPI,
            'version' => phpversion('selectcache'),
            'mysqlnd' => strtolower(trim(ini_get('selectcache.mysqlnd'))),
            'invalidation' => strtolower(trim(ini_get('selectcache.invalidation'))),
            'clock servers' => implode(',', $clockServers),
        ];
        $workers = Census::take()->workers;
        $this->checkDoors([$own, ...array_values($workers)], array_column($neighbours, 'selectcache.mysqlnd'));
        foreach ($workers as $worker) {
            $this->checkWorker($worker, $own);
        }
        if ($before === $this->findings->problems + $this->findings->warnings) {
            $names = array_unique(array_map(self::nameOf(...), $workers));
            $others = implode(', ', [...array_map(basename(...), array_keys($neighbours)), ...array_values($names)]);
            $this->findings->fine($others === '' ? 'No other PHP was found to compare with.' : "These agree: $others.");
        }
    }

    /**
     * The other SAPIs of Debian's layout, such as /etc/php/8.4/fpm beside /etc/php/8.4/cli.
     *
     * @return array<string, array<string, mixed>> their settings, by folder
     */
    private static function neighbours(): array
    {
        $own = dirname((string) php_ini_loaded_file());
        $neighbours = [];
        foreach (basename($own) === 'cli' ? glob(dirname($own) . '/*/php.ini') : [] as $file) {
            $folder = dirname($file);
            $files = array_filter([$file, ...glob("$folder/conf.d/*.ini")], is_readable(...));
            $text = implode("\n", array_map(file_get_contents(...), $files));
            $neighbours[$folder] = ['extension' => preg_match('/^\s*extension\s*=.*selectcache/mi', $text) === 1]
                + (@parse_ini_string($text) ?: []);
        }
        unset($neighbours[$own]);

        return $neighbours;
    }

    /** @param array<string, mixed> $settings */
    private function checkNeighbour(string $folder, array $settings): void
    {
        if (!$settings['extension']) {
            $this->findings->fail("$folder lacks the extension, so its writes invalidate nothing.", 'Enable it there.');

            return;
        }
        $normal = static fn (mixed $value): string
            => trim(preg_replace('/\s+/', '', implode(',', (array) $value)), ',');
        foreach (array_intersect_key($settings, array_flip(self::MUST_AGREE)) as $name => $value) {
            if ($normal($value) !== $normal(ini_get($name))) {
                $this->findings->warn(
                    "$folder has another $name: {$normal($value)}",
                    'Make it the same, if it serves this site.',
                );
            }
        }
        $names = preg_grep('/^select_?cache\./i', array_keys($settings));
        foreach (array_diff($names, array_keys(ini_get_all())) as $name) {
            $this->findings->fail("$folder sets $name, which is no setting.", 'Correct the name.');
        }
    }

    /**
     * @param list<array<string, string>> $workers
     * @param list<mixed> $otherModes
     */
    private function checkDoors(array $workers, array $otherModes): void
    {
        $isOn = static fn (mixed $mode): bool => in_array($mode, ['marked', 'all'], strict: true);
        if (array_filter([...array_column($workers, 'mysqlnd'), ...$otherModes], $isOn) === []) {
            return;
        }
        $shut = array_filter($workers, static fn (array $worker): bool => !$isOn($worker['mysqlnd']));
        foreach (array_unique(array_map(self::nameOf(...), $shut)) as $name) {
            $this->findings->fail(
                "selectcache.mysqlnd is off for $name, so its writes through PDO and mysqli invalidate nothing.",
                'Set it to marked or all, as it is elsewhere.',
            );
        }
    }

    /**
     * @param array<string, string> $worker
     * @param array<string, string> $own
     */
    private function checkWorker(array $worker, array $own): void
    {
        foreach (['version', 'invalidation', 'clock servers'] as $what) {
            if ($worker[$what] !== $own[$what]) {
                $this->findings->warn(
                    self::nameOf($worker) . " differs in its $what: $worker[$what], against $own[$what] here.",
                    'That costs hits while it lasts; make them the same.',
                );
            }
        }
    }

    /** @param array<string, string> $worker */
    private static function nameOf(array $worker): string
    {
        return "$worker[sapi] on $worker[host]";
    }
}
