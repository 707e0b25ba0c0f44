<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\ConfigurationException;
use SelectCache\Hosts;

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
        // Only the extension's log tells why a server does not answer, so it goes to standard error.
        ini_set('error_log', '');
        try {
            $servers = Hosts::servers();
            $this->checkState($servers);
            $this->checkPause($servers);
            $this->checkServers($servers);
            $this->checkReach($servers);
            $this->checkFollower($servers);
            (new PeerCheck($this->findings))->run($servers);
        } catch (ConfigurationException $error) {
            $this->findings->fail($error->getMessage(), 'Correct it in ' . (php_ini_loaded_file() ?: 'php.ini') . '.');
        }
        if ($this->dsn === null) {
            echo "Give --dsn and --user to have the database account checked too.\n";
        } elseif (isset($servers)) {
            (new AccountCheck($this->findings))->run($this->dsn, $this->user);
        }
        echo "Problems: {$this->findings->problems}. Warnings: {$this->findings->warnings}.\n";

        return (int) ($this->findings->problems > 0);
    }

    /** What keeps this PHP from caching, apart from a pause or a missing follower. */
    public static function fault(): ?string
    {
        $obstacle = Hosts::obstacle();

        return preg_match('/^(the cache is paused|selectcache.require_follower is on)/', $obstacle ?? '')
            ? null
            : $obstacle;
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkState(array $servers): void
    {
        $fault = self::fault();
        if ($fault === null) {
            $this->findings->fine('The settings are sound, and all hosts have a clock server in common.');
        } else {
            $this->findings->fail("Nothing is cached: $fault", 'Correct that on every host.');
        }
        if (count(array_filter(array_column($servers, 'keepsClocks'))) < 2) {
            $this->findings->warn('There is one clock server, so a fault of it can hide a write.', 'Name a second.');
        }
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkPause(array $servers): void
    {
        $asked = array_filter($servers, static fn (array $one): bool => $one['keepsClocks'] && $one['answers']);
        $pausing = array_keys(array_filter(array_column($asked, 'isPaused', 'name')));
        if ($pausing !== [] && count($pausing) < count($asked)) {
            $this->findings->warn(
                "The cache is paused, but only on $pausing[0], so a fault of that server ends the pause.",
                'Run selectcache pause again, or selectcache resume.',
            );
        } elseif ($pausing !== []) {
            $this->findings->warn('The cache is paused.', 'Run selectcache resume.');
        }
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkServers(array $servers): void
    {
        foreach ($servers as $server) {
            $name = ($server['keepsClocks'] ? 'Clock server ' : 'Cache server ') . $server['name'];
            if (!$server['answers']) {
                $this->findings->fail("$name does not answer.", 'Check that it runs, and its address and login.');
            } elseif ($server['keepsClocks'] && !$server['keepsLog']) {
                $this->findings->warn(
                    "$name keeps no log, so a write invalidates whole tables.",
                    'Run selectcached 1.1.0 or later there.',
                );
            } else {
                $this->findings->fine($server['keepsClocks'] ? "$name answers, and keeps a log." : "$name answers.");
            }
        }
    }

    /**
     * With a DSN, the extension itself tells where the database is.
     *
     * @param list<array<string, mixed>> $servers
     */
    private function checkReach(array $servers): void
    {
        $shared = array_filter($servers, static fn (array $one): bool => $one['keepsClocks'] && !$one['isLocal']);
        if ($shared === [] && $this->dsn === null && !self::isOn('selectcache.single_host')) {
            $this->findings->warn(
                'The clock servers are on this host, so nothing is cached from a database on another.',
                'Give --dsn to check. If it serves no other web host, set selectcache.single_host = 1.',
            );
        }
    }

    private static function isOn(string $setting): bool
    {
        return (bool) preg_match('/^\s*(1|on|yes|true)\s*$/i', ini_get($setting));
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkFollower(array $servers): void
    {
        if (in_array(true, array_column($servers, 'hasFollower'), strict: true)) {
            $this->findings->fine('A follower is up to date.');
        } elseif (self::isOn('selectcache.require_follower')) {
            $this->findings->fail(
                'Nothing is cached: selectcache.require_follower is on and no follower is up to date.',
                'Check that selectcache-follow runs, with these clock servers and this namespace.',
            );
        } else {
            $this->findings->warn(
                'No follower is up to date, so writes from outside PHP show only after selectcache.ttl.',
                'Run selectcache-follow, unless PHP makes all writes.',
            );
        }
    }
}
