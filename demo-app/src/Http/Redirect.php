<?php

declare(strict_types=1);

namespace Shop\Http;

/** The answer to a post that worked. */
final class Redirect
{
    public function __construct(public readonly string $location)
    {
    }
}
