<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** How a part of a line looks in a terminal. */
enum Style
{
    case Plain;
    case Strong;
    case Faint;
    case Good;
    case Warning;
    case Bad;
    case Heading;
    case Bar;
    case Chosen;

    /** The parameters of its escape sequence. */
    public function code(bool $hasColour): string
    {
        return match ($this) {
            self::Plain => '',
            self::Strong => '1',
            self::Faint => '2',
            self::Good => $hasColour ? '1;32' : '1',
            self::Warning => $hasColour ? '33' : '',
            self::Bad => $hasColour ? '1;31' : '1',
            self::Heading => $hasColour ? '36' : '',
            self::Bar => $hasColour ? '30;46' : '7',
            self::Chosen => '7',
        };
    }
}
