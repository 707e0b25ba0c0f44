<?php

declare(strict_types=1);

namespace Shop\Http;

/** The answer to a post that worked, or to the switch. */
final class Redirect
{
    /** @param list<string> $headers */
    public function __construct(public readonly string $location, public readonly array $headers = [])
    {
    }
}
