<?php

declare(strict_types=1);

namespace Harness;

/** What a step of a PhpProcess threw: the original's class, message and code. */
final class RemoteError extends \Exception
{
    public function __construct(public readonly string $class, string $message, int|string $code)
    {
        parent::__construct($message);
        $this->code = $code;
    }
}
