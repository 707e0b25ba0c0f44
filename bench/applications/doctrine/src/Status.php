<?php

declare(strict_types=1);

namespace Tracker;

enum Status: string
{
    case Open = 'open';
    case Started = 'started';
    case Done = 'done';
}
