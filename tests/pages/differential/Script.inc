<?php

declare(strict_types=1);

namespace Tests\Pages;

/** A generated page. */
final class Script
{
    /**
     * @param array<string, string> $files code by file name: index.php is the page, and library.php may be preloaded
     * @param list<string> $inputs those of Visitor::INPUTS that it is likely to read
     */
    public function __construct(public readonly array $files, public readonly array $inputs)
    {
    }

    public function __toString(): string
    {
        return implode(array_map(fn ($name, $code) => "-- $name\n$code\n", array_keys($this->files), $this->files));
    }
}
