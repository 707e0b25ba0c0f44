<?php

declare(strict_types=1);

require_once __DIR__ . '/../../../harness/autoload.php';
require __DIR__ . '/Board.inc';
require __DIR__ . '/Checker.inc';
require __DIR__ . '/Racer.inc';
