<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\ConfigurationException;
use SelectCache\Hosts;

/** selectcache doctor. It changes nothing of the site's. */
final class Doctor
{
    /** A distance is the least of this many round trips. */
    public const TRIPS = 7;

    /** A clock server is far if it is this many microseconds further away than the database. */
    private const FAR = 2000;

    private readonly Findings $findings;

    public function __construct(private readonly ?Login $login)
    {
        $this->findings = new Findings();
    }

    public function run(): int
    {
        // Only the extension's log tells why a server does not answer, so it goes to standard error.
        ini_set('error_log', '');
        $account = new AccountCheck($this->findings);
        try {
            $servers = self::measuredServers();
            $this->checkState($servers);
            $this->checkPause($servers);
            $this->checkServers($servers);
            $this->checkReach($servers);
            $this->checkFollower($servers);
            [$neighbours, $statistics] = [new Neighbours(), Statistics::take()];
            (new PeerCheck($this->findings))->run($servers, $neighbours, $statistics);
            (new PageCheck($this->findings))->run($neighbours, $statistics);
            if ($this->login === null) {
                $this->findings->note('Give --dsn and --user to have the database account checked too.');
            } else {
                // Last of those that ask the servers, since it leaves the site's namespace.
                $account->run($this->login);
            }
            $this->checkDistance($servers, $account->trip ?? 0);
        } catch (ConfigurationException $error) {
            $this->findings->fail($error->getMessage(), 'Correct it in ' . Ini::sharedFile() . '.');
        }
        echo "Problems: {$this->findings->problems}. Warnings: {$this->findings->warnings}.\n";

        return (int) ($this->findings->problems > 0);
    }

    /**
     * Otherwise there is one survey, since each would wait again, and one trip proves no distance.
     *
     * @param list<array<string, mixed>> $servers
     */
    private static function allAnswer(array $servers): bool
    {
        return !in_array(false, array_column($servers, 'answers'), strict: true);
    }

    /** @return list<array<string, mixed>> */
    private static function measuredServers(): array
    {
        $servers = Hosts::servers();
        $surveys = self::allAnswer($servers) ? self::TRIPS : 1;
        for ($survey = 1; $survey < $surveys; $survey++) {
            foreach (array_filter(array_column(Hosts::servers(), 'trip')) as $index => $trip) {
                $servers[$index]['trip'] = min($servers[$index]['trip'], $trip);
            }
        }

        return $servers;
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkState(array $servers): void
    {
        $fault = Hosts::fault();
        if ($fault === null) {
            $this->findings->fine("This PHP's settings are sound.");
        } else {
            $this->findings->fail("This PHP caches nothing: $fault", 'Correct that, and run the doctor on each host.');
        }
        $this->findings->note('The one INI file for every SAPI of this PHP is ' . Ini::sharedFile() . '.');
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
            $trip = Text::duration($server['trip']);
            if (!$server['answers']) {
                $this->findings->fail("$name does not answer.", 'Check that it runs, and its address and login.');
            } elseif ($server['keepsClocks'] && !$server['keepsLog']) {
                $this->findings->warn(
                    "$name answers in $trip, but keeps no log, so a write invalidates whole tables.",
                    'Run selectcached 2.0.0 or later there.',
                );
            } else {
                $this->findings->fine("$name answers in $trip" . ($server['keepsClocks'] ? ', and keeps a log.' : '.'));
            }
        }
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkDistance(array $servers, int $database): void
    {
        foreach (self::allAnswer($servers) ? $servers : [] as $server) {
            if ($server['keepsClocks'] && $server['trip'] > $database + self::FAR) {
                $against = $database > 0 ? ', and the database ' . Text::duration($database) : '';
                $this->findings->warn(
                    "Clock server $server[name] is " . Text::duration($server['trip']) . " away$against.",
                    'Each request and each write waits for it, which may cost more than hits save. Move it nearer.',
                );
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
        if ($shared === [] && $this->login === null && !Ini::isOn(ini_get('selectcache.single_host'))) {
            $this->findings->warn(
                'The clock servers are on this host, so nothing is cached from a database on another.',
                'Give --dsn to check. If it serves no other web host, set selectcache.single_host = 1.',
            );
        }
    }

    /** @param list<array<string, mixed>> $servers */
    private function checkFollower(array $servers): void
    {
        if (in_array(true, array_column($servers, 'hasFollower'), strict: true)) {
            $this->findings->fine('A follower is up to date.');
        } elseif (Ini::isOn(ini_get('selectcache.require_follower'))) {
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
