<?php

declare(strict_types=1);

namespace Bench\PageCache;

use Bench\Applications\Dice;

/** Anonymous readers. Of 69 pages, 16 begin a visit, 30% of them with a click id; 36 go on with one; 17 are crawled. */
final class Audience
{
    /** @var list<Visitor> the latest first */
    private array $present = [];

    /** @param list<string> $paths the most popular first; they are drawn by Zipf's law */
    public function __construct(
        private readonly Contest $contest,
        private readonly Dice $dice,
        private readonly array $paths,
    ) {
    }

    /** @return ?Visitor who read a page, unless it was a crawler */
    public function read(): ?Visitor
    {
        $path = $this->paths[$this->dice->rank(count($this->paths)) - 1];
        $share = $this->present === [] ? 1 : $this->dice->between(1, 69);
        if ($share > 52) {
            $this->contest->visit(Visitor::crawler($this->dice), $path);

            return null;
        }
        if ($share <= 16) {
            $this->present = [Visitor::browser($this->dice), ...array_slice($this->present, 0, 11)];
        }
        $visitor = $share <= 16 ? $this->present[0] : $this->anyone();
        $hasClicked = $share <= 16 && $this->dice->between(1, 10) <= 3;
        $this->contest->visit($visitor, $path, clickId: $hasClicked ? $this->clickId($path) : '');
        $visitor->runScripts($this->dice);

        return $visitor;
    }

    /** One who has read a page lately. */
    public function anyone(): Visitor
    {
        return $this->present[$this->dice->between(0, count($this->present) - 1)];
    }

    private function clickId(string $path): string
    {
        $name = ['fbclid', 'gclid', 'utm_source=newsletter&utm_campaign'][$this->dice->between(0, 2)];

        return (str_contains($path, '?') ? '&' : '?') . "$name=" . $this->dice->between(1, PHP_INT_MAX);
    }
}
