<?php

/** The script that a Harness\PhpProcess runs. */

declare(strict_types=1);

require __DIR__ . '/harness.inc';

Harness\PhpProcess::serve();
