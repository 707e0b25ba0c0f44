<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** Prints what the doctor finds. A problem can give wrong rows or no hits; a warning costs hits or safety. */
final class Findings
{
    public int $problems = 0;
    public int $warnings = 0;

    public function fine(string $what): void
    {
        $this->show('ok', $what);
    }

    /** What the doctor could not check, or what is only a choice. */
    public function note(string ...$lines): void
    {
        $this->show('note', ...$lines);
    }

    public function warn(string $what, string $remedy): void
    {
        $this->warnings++;
        $this->show('warning', $what, $remedy);
    }

    public function fail(string $what, string ...$remedy): void
    {
        $this->problems++;
        $this->show('PROBLEM', $what, ...$remedy);
    }

    private function show(string $label, string ...$lines): void
    {
        echo str_pad($label, 9), implode("\n         ", array_map(Text::plain(...), $lines)), "\n";
    }
}
