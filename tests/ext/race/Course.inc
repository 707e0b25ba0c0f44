<?php

declare(strict_types=1);

namespace Race;

/** What goes wrong in a race. */
enum Course: string
{
    /** A fault makes a table's ticks whole-table for a minute, so entries are renewed mostly here. */
    case Calm = 'calm';
    case Faults = 'faults';
}
