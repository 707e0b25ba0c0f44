<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** Compares this PHP with the others on this host, and with those anywhere that ran statements in the last minute. */
final class PeerCheck
{
    /** With their defaults. */
    private const MUST_AGREE = [
        'selectcache.namespace' => 'sc',
        'selectcache.servers' => '',
        'selectcache.clock_servers' => '',
    ];

    public function __construct(private readonly Findings $findings)
    {
    }

    /** @param list<array<string, mixed>> $servers */
    public function run(array $servers, Neighbours $neighbours, Statistics $statistics): void
    {
        $before = $this->findings->problems + $this->findings->warnings;
        $modes = [];
        foreach ($neighbours->settings as $place => $settings) {
            if ($settings === null) {
                $this->findings->fail(
                    "$place lacks the extension, so its writes invalidate nothing.",
                    'Run phpenmod selectcache, and restart it.',
                );
            } else {
                $this->checkNeighbour($place, $settings);
                $modes[] = [$place, $settings['selectcache.mysqlnd'] ?? 'marked'];
            }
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
        $workers = $statistics->workers;
        foreach ([$own, ...array_values($workers)] as $worker) {
            $modes[] = [self::nameOf($worker), $worker['mysqlnd']];
        }
        $this->checkDoors($modes);
        foreach ($workers as $worker) {
            $this->checkWorker($worker, $own);
        }
        $places = array_map(basename(...), array_keys($neighbours->settings));
        $others = array_unique([...$places, ...array_map(self::nameOf(...), array_values($workers))]);
        if ($others !== [] && $before === $this->findings->problems + $this->findings->warnings) {
            $this->findings->fine('These agree with this PHP: ' . implode(', ', $others) . '.');
        }
        if ($neighbours->unused !== []) {
            $this->findings->note('Not seen in use, and so not checked: ' . implode(', ', $neighbours->unused) . '.');
        }
        $this->findings->note(
            "Another host is seen only if it used these servers and this namespace in the {$statistics->span()}.",
            'Run the doctor on each.',
        );
    }

    /** @param array<string, string> $settings */
    private function checkNeighbour(string $place, array $settings): void
    {
        $names = preg_grep('/^select_?cache\./i', array_keys($settings));
        foreach (array_diff($names, array_keys(ini_get_all())) as $name) {
            $this->findings->fail("$place sets $name, which is no setting.", 'Correct the name.');
        }
        $normal = static fn (string $value): string => trim(preg_replace('/\s+/', '', $value), ',');
        foreach (self::MUST_AGREE as $name => $default) {
            $value = $normal($settings[$name] ?? $default);
            if ($value === '' && $name === 'selectcache.servers') {
                $this->findings->fail(
                    "$place has no $name, so its writes invalidate nothing.",
                    'Set it in ' . Ini::sharedFile() . '.',
                );
            } elseif ($value !== $normal(ini_get($name))) {
                $this->findings->warn(
                    "$place has another $name: " . ($value === '' ? 'none' : $value),
                    'Make it the same, if it serves this site.',
                );
            }
        }
    }

    /** @param list<array{string, string}> $modes the name of each PHP, and its selectcache.mysqlnd */
    private function checkDoors(array $modes): void
    {
        $shut = array_filter($modes, static fn (array $one): bool => !preg_match('/^\s*(marked|all)\s*$/i', $one[1]));
        foreach (count($shut) < count($modes) ? array_unique(array_column($shut, 0)) : [] as $name) {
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
            $values = [explode(',', $worker[$what]), explode(',', $own[$what])];
            if (array_diff(...$values) !== [] || array_diff(...array_reverse($values)) !== []) {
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
