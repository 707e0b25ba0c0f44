<?php

/** Turns compiler commands, one on each line of the input and each ending in its source, into compile_commands.json. */

declare(strict_types=1);

$entries = array_map(
    static fn (string $command) => [
        'directory' => getcwd(),
        'command' => $command,
        'file' => substr(strrchr($command, ' '), 1),
    ],
    file('php://stdin', FILE_IGNORE_NEW_LINES),
);
echo json_encode($entries, JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES | JSON_THROW_ON_ERROR), "\n";
