<?php

declare(strict_types=1);

namespace Bench\Trips;

use Bench\Lab;
use Harness\Process;
use Harness\Scratch;
use Harness\Service;

/** The network between PHP and its servers. relay.c is the other half, and says how trips are counted. */
final class Relay extends Service
{
    /** @var array<int, int> the port that leads to each server's */
    public readonly array $ports;

    /** @param list<int> $serverPorts */
    public function __construct(array $serverPorts)
    {
        $this->ports = array_map(static fn (): int => Scratch::port(), array_flip($serverPorts));
        $this->launch();
    }

    /**
     * Sets the length of a trip from now on, and the workers whose trips are counted.
     *
     * @param list<int> $pids
     * @return list<list<array{int, string}>> each trip since the last call, as the ports and bytes that were sent
     *     before it; last comes what was sent after them all
     */
    public function turn(int $microseconds, array $pids = []): array
    {
        fwrite($this->process->pipes[0], implode(' ', [$microseconds, ...$pids]) . "\n");
        $sent = [];
        do {
            $line = fgets($this->process->pipes[1]) ?: throw new \RuntimeException('The relay has ended');
            [$trip, $port, $size] = sscanf($line, '%d %d %d');
            $sent[] = [$trip, $port, $size === 0 ? '' : stream_get_contents($this->process->pipes[1], $size)];
        } while ($port !== 0);
        [$count] = array_pop($sent);
        $trips = array_fill(0, $count + 1, []);
        foreach ($sent as [$trip, $port, $bytes]) {
            $trips[max(0, min($trip, $count))][] = [$port, $bytes];
        }

        return $trips;
    }

    /** The median of the milliseconds that a cache server takes to answer by way of the relay. */
    public function measureTrip(int $serverPort, int $microseconds): float
    {
        $this->turn($microseconds);
        $connection = stream_socket_client("tcp://127.0.0.1:{$this->ports[$serverPort]}");
        $times = [];
        while (count($times) < 201) {
            $start = hrtime(true);
            fwrite($connection, "mn\r\n");
            fgets($connection);
            $times[] = (hrtime(true) - $start) / 1e6;
        }

        return Lab::median($times);
    }

    protected function launch(): void
    {
        $program = Scratch::folder() . '/relay';
        Process::run(['cc', '-O2', '-D_GNU_SOURCE', '-o', $program, __DIR__ . '/relay.c']);
        $routes = array_map(static fn (int $to, int $from) => "$from:$to", array_keys($this->ports), $this->ports);
        $this->process = new Process([$program, ...$routes], descriptors: [['pipe', 'r'], ['pipe', 'w'], STDERR]);
        $this->turn(0);
    }
}
