<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** One line of output. All its text is made plain, so a terminal obeys nothing in it. */
final class Line
{
    /** @var list<array{string, Style}> */
    private array $parts = [];

    public function __construct(string $text = '', Style $style = Style::Plain)
    {
        $this->add($text, $style);
    }

    public function add(string $text, Style $style = Style::Plain): self
    {
        $this->parts[] = [Text::plain($text), $style];

        return $this;
    }

    /** @return list<self> the text, with the label before its first line and as many spaces before the others */
    public static function wrapped(string $label, string $text, int $width, Style $style = Style::Plain): array
    {
        $lines = [];
        foreach (Text::wrap($text, $width - strlen($label)) as $part) {
            $margin = $lines === [] ? $label : str_repeat(' ', strlen($label));
            $lines[] = (new self($margin, Style::Heading))->add($part, $style);
        }

        return $lines;
    }

    /** All of it in one style, from edge to edge. */
    public function asBar(int $width, Style $style): self
    {
        $text = $this->plain();

        return new self($text . str_repeat(' ', max(0, $width - Text::length($text))), $style);
    }

    public function plain(): string
    {
        return rtrim(implode('', array_column($this->parts, 0)));
    }

    /** With escape sequences, and cut off at this width. */
    public function styled(int $width, bool $hasColour): string
    {
        $output = '';
        foreach ($this->parts as [$text, $style]) {
            $text = preg_replace("/^.{{$width}}\\K.+/u", '', $text);
            $width -= Text::length($text);
            $output .= $style === Style::Plain ? $text : "\e[{$style->code($hasColour)}m$text\e[m";
        }

        return $output;
    }
}
