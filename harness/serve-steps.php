<?php

/** The script that a Harness\PhpProcess runs. */

declare(strict_types=1);

require __DIR__ . '/autoload.php';

Harness\PhpProcess::serve();
