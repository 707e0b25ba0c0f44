<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\ConfigurationException;
use SelectCache\Fleet;

/** selectcache doctor. It changes nothing. */
final class Doctor
{
    private readonly Findings $findings;

    public function __construct(private readonly ?string $dsn, private readonly ?string $user)
    {
        $this->findings = new Findings();
    }

    public function run(): int
    {
        try {
            $servers = Fleet::servers();
            $this->checkState($servers);
            $this->checkServers($servers);
            $this->checkFollower($servers);
            (new PeerCheck($this->findings))->run($servers);
        } catch (ConfigurationException $error) {
            $this->findings->fail($error->getMessage(), 'Correct it in ' . (php_ini_loaded_file() ?: 'php.ini') . '.');
        }
        if ($this->dsn === null) {
            echo "Give --dsn and --user to have the database account checked too.\n";
        } else {
            (new AccountCheck($this->findings))->run($this->dsn, $this->user);
        }
        echo "Problems: {$this->findings->problems}. Warnings: {$this->findings->warnings}.\n";

        return (int) ($this->findings->problems > 0);
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkState(array $servers): void
    {
        $obstacle = Fleet::obstacle();
        if ($obstacle === null) {
            $this->findings->fine('The settings are sound, and no host names other clock servers.');
        } elseif (max(array_column($servers, 'isPaused'))) {
            $this->findings->warn('The cache is paused.', 'Run selectcache resume.');
        } else {
            $this->findings->fail("Nothing is cached: $obstacle", 'Correct that on every host.');
        }
        if (count(array_filter(array_column($servers, 'keepsClocks'))) < 2) {
            $this->findings->warn('There is one clock server, so a fault of it can hide a write.', 'Name a second.');
        }
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkServers(array $servers): void
    {
        foreach ($servers as $server) {
            $name = ($server['keepsClocks'] ? 'Clock server ' : 'Cache server ') . $server['name'];
            if (!$server['answers']) {
                $this->findings->fail("$name does not answer.", 'Check that it runs, and its address and login.');
            } elseif ($server['keepsClocks'] && !$server['keepsJournals']) {
                $this->findings->warn(
                    "$name keeps no journals, so a write invalidates whole tables.",
                    'Run selectcached 1.1.0 or later there.',
                );
            } else {
                $this->findings->fine($server['keepsClocks'] ? "$name answers, and keeps journals." : "$name answers.");
            }
        }
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkFollower(array $servers): void
    {
        if (in_array(true, array_column($servers, 'hasFollower'), strict: true)) {
            $this->findings->fine('A follower is up to date.');
        } else {
            $this->findings->warn(
                'No follower is up to date, so writes from outside PHP show only after selectcache.ttl.',
                'Run selectcache-follow, unless PHP makes all writes.',
            );
        }
    }
}
