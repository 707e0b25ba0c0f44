<?php

declare(strict_types=1);

namespace Harness;

/** A database with a binlog, two cache servers, and a follower that has the documented grants. */
final class Following
{
    public readonly DatabaseServer $database;
    public readonly Schema $schema;
    /** @var list<CacheServer> */
    public readonly array $servers;
    public Follower $follower;

    /** @param list<string> $options for the database; each kind of server passes over the other's */
    public function __construct(string $sql, array $options = [])
    {
        $this->servers = CacheServer::cluster(2);
        $loose = array_map(fn (string $option) => "--loose-$option", $options);
        $this->database = DatabaseServer::start(binlog: true, options: $loose);
        $this->schema = Schema::create($sql, server: $this->database);
        $this->database->sql("CREATE USER follower IDENTIFIED BY 'secret';
            GRANT REPLICATION SLAVE, REPLICATION CLIENT, SELECT, SHOW VIEW, TRIGGER, PROCESS ON *.* TO follower");
        $this->follower = $this->startFollower();
    }

    public function startFollower(): Follower
    {
        $flags = ['--timeout-ms', Time::isControlled() ? 5000 : 1000];
        $follower = Follower::start($this->database, $this->servers, $flags, 'follower', 'secret');
        $follower->process->waitForOutput('following');

        return $follower;
    }

    /** Returns once all that is committed has been ticked: the second vouch from now was begun after now. */
    public function catchUp(): void
    {
        $clocks = new Clocks($this->servers[0]);
        foreach ([1, 2] as $vouch) {
            $clocks->lower('follower');
            Time::isControlled() && Time::advance(0.5); // to the follower's next check
            $this->follower->process->waitUntil(fn () => $clocks->isUp('follower'), "vouch $vouch");
        }
    }

    /** So that they repeat no earlier tick. */
    public function restartServers(): void
    {
        array_map(fn (CacheServer $server) => $server->restart(), $this->servers);
    }

    /**
     * Warms the reads, calls $write, and tells of each whether it is then a hit, a miss or STALE.
     *
     * @param array<string, string> $reads
     * @return array<string, string>
     */
    public function outcomes(array $reads, callable $write): array
    {
        $this->catchUp();
        $this->restartServers();
        $db = $this->schema->database();
        $readAll = fn () => array_map($db->query(...), $reads);
        Wait::until(fn () => $this->database->countDuring($readAll) === 0, 'hits');
        $write();
        $this->catchUp();

        return array_map(function (string $sql) use ($db): string {
            $selects = $this->database->countDuring(function () use ($db, $sql, &$rows): void {
                $rows = $db->query($sql);
            });

            return $rows != $this->schema->sql($sql) ? 'STALE' : ($selects === 0 ? 'hit' : 'miss');
        }, $reads);
    }

    /** What statements that the extension never sees invalidate. */
    public function invalidatedBy(Watch $watch, string $sql): string
    {
        $this->restartServers();
        $watch->warm();
        $this->schema->sql($sql);
        $this->catchUp();

        return $watch->invalidated();
    }

    /** Sets item.qty behind the cache's back, calls $then, and waits until a cached read shows it. */
    public function expectToSee(int $quantity, ?callable $then = null): void
    {
        $db = $this->schema->database();
        $read = fn () => $db->query('SELECT qty FROM item')[0]['qty'];
        array_map(fn (CacheServer $server) => $server->command('flush_all'), $this->servers);
        $read();
        $this->schema->sql("UPDATE item SET qty = $quantity");
        if ($then !== null) {
            $then();
        }
        echo Wait::until(fn () => $read() === $quantity ? $quantity : null, "the quantity $quantity"), "\n";
    }
}
