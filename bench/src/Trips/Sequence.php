<?php

declare(strict_types=1);

namespace Bench\Trips;

use Bench\Applications\Trace;

/** The round trips of one request, each with the commands that it carried. */
final class Sequence
{
    private const QUIT = 0x01;
    private const INIT_DB = 0x02;
    private const QUERY = 0x03;
    private const PREPARE = 0x16;
    private const EXECUTE = 0x17;
    private const CLOSE_STATEMENT = 0x19;
    private const SET_OPTION = 0x1b;

    /** @var list<non-empty-list<array{Kind, string}>> */
    private array $trips = [];

    /** @var list<array{Kind, string}> sent at the end, with no wait */
    private array $rest;

    private string $prepared = '';

    /** @param list<list<array{int, string}>> $sent from Relay::turn() */
    public function __construct(public readonly string $path, array $sent, int $databasePort)
    {
        foreach ($sent as $pieces) {
            $streams = [];
            foreach ($pieces as [$port, $bytes]) {
                $streams[$port] = ($streams[$port] ?? '') . $bytes;
            }
            $commands = [];
            foreach ($streams as $port => $bytes) {
                array_push($commands, ...match (true) {
                    $bytes === '' => [[Kind::Connect, 'connect']],
                    $port === $databasePort => $this->databaseCommands($bytes),
                    default => self::cacheCommands($bytes),
                });
            }
            $this->trips[] = $commands;
        }
        $this->rest = array_pop($this->trips);
        // Only the database speaks unasked.
        $this->trips = array_map(static fn (array $trip) => $trip ?: [[Kind::Connect, 'greeting']], $this->trips);
    }

    /** @return array<string, true> by the shape of each read */
    public function reads(): array
    {
        $isRead = static fn (array $command): bool => $command[0] === Kind::Read;

        return array_fill_keys(array_column(array_filter(array_merge(...$this->trips), $isRead), 1), true);
    }

    /**
     * @param array<string, true> $applicationReads any other read is the cache's own
     * @return list<array{Kind, string}> each trip's kind, and its commands in words
     */
    public function trips(array $applicationReads): array
    {
        $kindOf = static fn (array $command): Kind
            => $command[0] === Kind::Read && !isset($applicationReads[$command[1]]) ? Kind::Own : $command[0];

        return array_map(
            static fn (array $trip): array => [Kind::mostNeeded(array_map($kindOf, $trip)), self::describe($trip)],
            $this->trips,
        );
    }

    /** @param array<string, true> $applicationReads */
    public function text(array $applicationReads): string
    {
        $text = '';
        foreach ($this->trips($applicationReads) as $index => [$kind, $commands]) {
            $text .= sprintf("%7d  %-20s %s\n", $index + 1, $kind->value, $commands);
        }
        if ($this->rest !== []) {
            $text .= sprintf("%7s  %-20s %s\n", '', 'no wait', self::describe($this->rest));
        }

        return $text;
    }

    /** @param list<array{Kind, string}> $commands */
    private static function describe(array $commands): string
    {
        $words = [];
        foreach (array_count_values(array_column($commands, 1)) as $command => $count) {
            $words[] = ($count > 1 ? "$count x " : '') . mb_strimwidth((string) $command, 0, 200, '...');
        }

        return implode(' | ', $words);
    }

    /** @return iterable<array{Kind, string}> those that have a reply */
    private function databaseCommands(string $bytes): iterable
    {
        for ($offset = 0; $offset + 4 < strlen($bytes); $offset += 4 + ($header & 0xffffff)) {
            $header = unpack('V', $bytes, $offset)[1];
            $code = $header >> 24 === 0 ? ord($bytes[$offset + 4]) : null;
            $text = substr($bytes, $offset + 5, ($header & 0xffffff) - 1);
            $this->prepared = $code === self::PREPARE ? $text : $this->prepared;
            yield from match ($code) {
                null => [[Kind::Connect, 'login']],
                self::QUIT, self::CLOSE_STATEMENT => [],
                self::INIT_DB => [[Kind::Setting, 'USE ?']],
                self::SET_OPTION => [[Kind::Setting, 'set option']],
                self::QUERY => [[Kind::ofSql($text), Trace::shapeOf($text)]],
                self::PREPARE => [[Kind::ofSql($text), 'prepare ' . Trace::shapeOf($text)]],
                self::EXECUTE => [[Kind::ofSql($this->prepared), 'execute ' . Trace::shapeOf($this->prepared)]],
                default => [[Kind::Other, "command $code"]],
            };
        }
    }

    /** @return iterable<array{Kind, string}> */
    private static function cacheCommands(string $bytes): iterable
    {
        for ($offset = 0; $offset < strlen($bytes) && ($end = strpos($bytes, "\r\n", $offset)) !== false;) {
            $words = explode(' ', substr($bytes, $offset, $end - $offset));
            $offset = $end + 2 + ($words[0] === 'ms' ? (int) $words[2] + 2 : 0);
            $keyKind = preg_split('/[:#]/', $words[1] ?? '')[1] ?? '';
            yield [Kind::ofCacheCommand($words[0], $keyKind), rtrim("$words[0] $keyKind")];
        }
    }
}
