<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** A statement, or a cause for pages, in one of top's tables. */
final class Row
{
    /**
     * @param list<array{int|float, string}> $cells for each column, what it is sorted by and what it shows
     * @param list<string> $notes the most telling first
     */
    public function __construct(
        public readonly array $cells,
        public readonly string $text,
        public readonly array $notes = [],
        public readonly ?string $whole = null,
    ) {
    }
}
