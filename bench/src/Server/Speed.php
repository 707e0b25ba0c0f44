<?php

declare(strict_types=1);

namespace Bench\Server;

use Bench\Lab;

/** Requests per second of the server's own CPU when pipelined, and throughput and latency when not. */
final class Speed
{
    private const KEYS = 100_000;
    private const LENGTH = 100;
    private const DEPTH = 100;
    private const CLIENTS = 4;

    public function __construct(private readonly bool $quick)
    {
    }

    public function run(Figures $figures): void
    {
        mt_srand(1);
        $contenders = Contender::both(64);
        foreach ($contenders as $contender) {
            $contender->store(array_fill(0, self::KEYS, self::LENGTH));
        }
        $get = static fn (int $number) => 'get ' . Contender::key($number) . "\r\n";
        $metaGet = static fn (int $number) => 'mg ' . Contender::key($number) . " v f\r\n";
        $set = static fn (int $number) => Contender::setCommand($number, self::LENGTH);

        $this->pipelined($figures, 'gets', $contenders, $get, self::KEYS, 'VALUE');
        $this->pipelined($figures, 'meta gets', $contenders, $metaGet, self::KEYS, 'VA ');
        $this->pipelined($figures, 'sets', $contenders, $set, self::KEYS, 'STORED');
        $this->unpipelined($figures, $contenders);
        $this->logReads($figures, $contenders['selectcached']);
        foreach ($contenders as $contender) {
            $contender->store(array_fill(0, 6 * self::KEYS, self::LENGTH));
        }
        $this->pipelined($figures, 'sets that evict', $contenders, $set, PHP_INT_MAX >> 12, 'STORED');
        array_map(static fn (Contender $contender) => $contender->server->kill(), $contenders);
    }

    /** The reading of a log with nothing new, against a meta get of one small item. */
    private function logReads(Figures $figures, Contender $contender): void
    {
        $contender->exchange("ms sc:key 16\r\n0123456789abcdef\r\nmn\r\n");
        $seconds = [];
        for ($round = 0; $round < ($this->quick ? 3 : 7); $round++) {
            // The position moves once, when the server is a minute old.
            $reply = $contender->exchange("lg sc:log\r\nmn\r\n");
            [$epoch, , , $to] = self::leadingNumbers(substr($reply, strpos($reply, "\r\n") + 2), 4);
            $batches = [
                'lg' => str_repeat(sprintf("lg sc:log P%016x%016x O1\r\n", $epoch, $to), self::DEPTH),
                'mg' => str_repeat("mg sc:key v O1\r\n", self::DEPTH),
            ];
            foreach ($batches as $command => $batch) {
                $before = $contender->cpuSeconds();
                array_map($contender->exchange(...), array_fill(0, 3000, "{$batch}mn\r\n"));
                $seconds[$command][] = $contender->cpuSeconds() - $before;
            }
        }
        $figures->report->atMost(1, 'CPU of lg over mg', Lab::median($seconds['lg']) / Lab::median($seconds['mg']));
    }

    /** @return list<int> the first numbers of a body, which are in LEB128 */
    private static function leadingNumbers(string $body, int $count): array
    {
        $numbers = array_fill(0, $count, 0);
        for ($index = $offset = $shift = 0; $index < $count; $offset++) {
            $byte = ord($body[$offset]);
            $numbers[$index] |= ($byte & 0x7f) << $shift;
            [$index, $shift] = $byte < 0x80 ? [$index + 1, 0] : [$index, $shift + 7];
        }

        return $numbers;
    }

    /** @param array<string, Contender> $contenders */
    private function pipelined(
        Figures $figures,
        string $name,
        array $contenders,
        callable $request,
        int $keys,
        string $success,
    ): void {
        $rates = [];
        $oneRequest = static fn () => $request(mt_rand(0, $keys - 1));
        for ($round = 0; $round < ($this->quick ? 3 : 7); $round++) {
            $oneBatch = static fn () => implode(array_map($oneRequest, range(1, self::DEPTH))) . "mn\r\n";
            $batches = array_map($oneBatch, range(1, 3000));
            foreach ($contenders as $server => $contender) {
                $before = $contender->cpuSeconds();
                foreach ($batches as $batch) {
                    if (substr_count($contender->exchange($batch), $success) !== self::DEPTH) {
                        throw new \RuntimeException("$server failed some pipelined $name");
                    }
                }
                $rates[$server][] = count($batches) * self::DEPTH / ($contender->cpuSeconds() - $before);
            }
        }
        $figures->compare("Pipelined $name per CPU second", array_map(Lab::median(...), $rates), atLeast: 1.5);
    }

    /** @param array<string, Contender> $contenders */
    private function unpipelined(Figures $figures, array $contenders): void
    {
        $requests = array_map(static function (int $index): array {
            $key = mt_rand(0, self::KEYS - 1);

            return $index % 10 === 0
                ? [Contender::setCommand($key, self::LENGTH), "STORED\r\n"]
                : ['get ' . Contender::key($key) . "\r\n", "v\r\nEND\r\n"];
        }, range(1, 20_000));

        $rates = $cpuRates = $latencies = [];
        for ($round = 0; $round < ($this->quick ? 9 : 41); $round++) {
            foreach ($round % 2 ? $contenders : array_reverse($contenders) as $server => $contender) {
                [$start, $cpuBefore] = [hrtime(true), $contender->cpuSeconds()];
                $times = self::timeEach($contender, $requests);
                $rates[$server][] = count($times) / ((hrtime(true) - $start) / 1e9);
                $cpuRates[$server][] = count($times) / ($contender->cpuSeconds() - $cpuBefore);
                sort($times);
                $latencies[$server][] = $times[intdiv(count($times) * 99, 100)] / 1e3;
            }
        }
        $figures->compare('Unpipelined requests per second', array_map(Lab::median(...), $rates), atLeast: 1.0);
        $figures->compare('Unpipelined requests per CPU second', array_map(Lab::median(...), $cpuRates));
        $figures->compare('Unpipelined p99, µs', array_map(Lab::median(...), $latencies), atMost: 1.0);
    }

    /**
     * Keeps one request under way on each of several connections, and returns how many nanoseconds each took.
     *
     * @param list<array{string, string}> $requests each with the ending of its reply
     * @return list<int>
     */
    private static function timeEach(Contender $contender, array $requests): array
    {
        $connections = array_map(static fn () => $contender->connect(), range(1, self::CLIENTS));
        $times = $underWay = [];
        for ($ready = $connections, $next = 0; $connections; $ready = self::readable($connections)) {
            foreach ($ready as $index => $connection) {
                if (isset($underWay[$index])) {
                    [$sentAt, $ending] = $underWay[$index];
                    str_ends_with(fread($connection, 1024), $ending) || throw new \RuntimeException('A wrong reply');
                    $times[] = hrtime(true) - $sentAt;
                }
                if ($next === count($requests)) {
                    unset($connections[$index]);
                    continue;
                }
                $underWay[$index] = [hrtime(true), $requests[$next][1]];
                fwrite($connection, $requests[$next++][0]);
            }
        }

        return $times;
    }

    /**
     * @param array<int, resource> $connections
     * @return array<int, resource>
     */
    private static function readable(array $connections): array
    {
        $none = null;
        if ($connections) {
            stream_select($connections, $none, $none, 10) || throw new \RuntimeException('No reply');
        }

        return $connections;
    }
}
