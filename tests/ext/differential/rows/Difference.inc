<?php

declare(strict_types=1);

namespace Differential\Rows;

/** A cached read was not what the database says. The message has the writes since it last was. */
final class Difference extends \Exception
{
}
