<?php

declare(strict_types=1);

namespace Race;

use Harness\Programs;

/** Who takes part in a race, and what goes wrong. */
enum Course: string
{
    /** A fault makes a table's ticks whole-table for a minute, so entries are renewed mostly here. */
    case Calm = 'calm';
    case Faults = 'faults';
    /** Some of the readers and writers are the last release's. */
    case OldHosts = 'old-hosts';
    /** So are the cache servers. */
    case OldServers = 'old-servers';

    public function hasOldHosts(): bool
    {
        return $this === self::OldHosts || $this === self::OldServers;
    }

    /** Whether readers know of a write from before it commits, and not only once it has returned. */
    public function hasJournals(): bool
    {
        return $this !== self::OldServers && !Programs::usesStockMemcached();
    }
}
