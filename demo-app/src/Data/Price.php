<?php

declare(strict_types=1);

namespace Shop\Data;

/** An amount in dollars, within what products.price can hold. */
final class Price
{
    private function __construct(public readonly string $decimal)
    {
    }

    /** Reads "12", "12.5", "12,50" and " $1,299.00 ". Null for anything else, and for the ambiguous "1,299". */
    public static function parse(string $typed): ?self
    {
        $text = preg_replace('/^\$?\s*(?:(\d\d?),(?=\d{3}\.))?/', '$1', trim($typed));
        if (!preg_match('/^(\d{0,5})(?:[.,](\d{0,2}))?$/D', $text, $parts)) {
            return null;
        }
        $decimal = (int) $parts[1] . '.' . str_pad($parts[2] ?? '', 2, '0');

        return $decimal === '0.00' ? null : new self($decimal);
    }
}
