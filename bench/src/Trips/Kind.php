<?php

declare(strict_types=1);

namespace Bench\Trips;

/** What a round trip is for, in the order of the report. */
enum Kind: string
{
    case Connect = 'connect and login';
    case Setting = 'SET and USE';
    case Transaction = 'BEGIN and COMMIT';
    case Read = 'reads';
    case Write = 'writes';
    case Own = "the cache's own SQL";
    case Reading = 'readings';
    case LookUp = 'look-ups';
    case Lease = 'leases';
    case Announcement = 'announcements';
    case Tick = 'ticks';
    case Other = 'stores and the rest';

    /** Of the commands that share a trip, it is named after the one that a page can least go on without. */
    private const BY_NEED = [
        self::Write, self::Read, self::Own, self::Connect, self::Announcement, self::Lease, self::LookUp,
        self::Tick, self::Reading, self::Transaction, self::Setting, self::Other,
    ];

    public static function ofSql(string $sql): self
    {
        preg_match('~^(?:[\s(]+|/\*.*?\*/)*+(\w*)~s', $sql, $found);

        return match (strtoupper($found[1] ?? '')) {
            'SET', 'USE' => self::Setting,
            'BEGIN', 'START', 'COMMIT', 'ROLLBACK', 'SAVEPOINT', 'RELEASE' => self::Transaction,
            'SELECT', 'SHOW', 'WITH', 'DESCRIBE', 'EXPLAIN', 'DO', '' => self::Read,
            default => self::Write,
        };
    }

    /** @param string $keyKind the word after the key's namespace */
    public static function ofCacheCommand(string $command, string $keyKind): self
    {
        return match ($command) {
            'lg', 'jg' => self::Reading,
            'la', 'ja' => self::Announcement,
            'lt', 'jt' => self::Tick,
            'mg' => match ($keyKind) {
                'clock' => self::Reading,
                'lease' => self::Lease,
                'roster', 'badge' => self::Other,
                default => self::LookUp,
            },
            'ms' => $keyKind === 'lease' ? self::Lease : self::Other,
            default => self::Other,
        };
    }

    /** @param non-empty-list<self> $kinds */
    public static function mostNeeded(array $kinds): self
    {
        return current(array_filter(self::BY_NEED, static fn (self $kind): bool => in_array($kind, $kinds, true)));
    }
}
