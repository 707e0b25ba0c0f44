<?php

/** A drop-in, which WordPress loads before it connects. */

declare(strict_types=1);

require __DIR__ . '/../prelude.php';
require __DIR__ . '/plugins.php';
