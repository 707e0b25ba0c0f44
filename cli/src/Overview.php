<?php

declare(strict_types=1);

namespace SelectCache\Tool;

use SelectCache\Hosts;

/** The state of the cache and its last minute, as both top and status give them. */
final class Overview
{
    public readonly Statistics $statistics;

    /** @var list<array<string, mixed>> */
    public readonly array $servers;

    /** @var list<array{string, string}> a label and a text for each */
    public readonly array $troubles;

    /** @var list<string> */
    public readonly array $advice;

    public function __construct()
    {
        $this->servers = Hosts::servers();
        $this->statistics = Statistics::take();
        $this->advice = Advice::for($this->statistics, $this->servers);
        $obstacle = Hosts::obstacle();
        $troubles = $obstacle === null ? [] : [['NOT CACHING: ', $obstacle]];
        foreach ($this->servers as $server) {
            if (!$server['answers']) {
                $loss = $server['keepsClocks'] ? ', so counts may be missing' : '';
                $troubles[] = ['DOWN: ', "$server[name] does not answer$loss"];
            }
        }
        $this->troubles = $troubles;
    }

    public function title(): string
    {
        return 'Namespace ' . ini_get('selectcache.namespace') . ", the {$this->statistics->span()}: "
            . Text::counted($this->statistics->all->counts['requests'], 'request') . ' on '
            . Text::counted($this->statistics->hosts(), 'host');
    }

    /** @return list<Line> */
    public function lines(int $width): array
    {
        $lines = [];
        foreach ($this->troubles as [$label, $text]) {
            array_push($lines, ...Line::wrapped('', $label . $text, $width, Style::Bad));
        }
        foreach ($this->figures() as $label => [$text, $style]) {
            array_push($lines, ...self::labelled($label, $text, $width, $style));
        }

        return $lines;
    }

    /** @return list<list<Line>> those of each piece */
    public function adviceLines(int $width): array
    {
        $lines = static fn (string $advice): array => self::labelled('Advice', $advice, $width, Style::Warning);

        return array_map($lines, $this->advice);
    }

    /** @return list<Line> */
    public static function labelled(string $label, string $text, int $width, Style $style = Style::Plain): array
    {
        return Line::wrapped(str_pad($label, 9), $text, $width, $style);
    }

    /** @return iterable<string, array{string, Style}> by label */
    private function figures(): iterable
    {
        $all = $this->statistics->all;
        $counts = $all->counts;
        $memos = $counts['memo_hits'] + $counts['memo_misses'];
        if ($all->reads() + $all->pages() + $memos + $counts['writes'] == 0) {
            yield 'Idle' => ['No worker has reported a statement or a page.', Style::Warning];

            return;
        }
        yield 'Net' => self::net($all);
        if ($counts['requests'] > 0) {
            yield 'Trips' => [sprintf(
                '%.1f to the database and %.1f to the cache a request, for %.1f statements',
                ...array_map($all->perRequest(...), ['database_trips', 'server_trips', 'statements']),
            ), Style::Plain];
        }
        yield 'Reads' => [self::hits($counts['hits'], $all->reads()) . '. Writes: ' . number_format($counts['writes'])
            . '. On the database: ' . Text::duration($counts['database_time']), Style::Plain];
        if ($counts['refills'] > 0) {
            $needless = Text::share($counts['needless'], $counts['refills']) . ' needless (the same rows came back)';
            yield 'Misses' => [number_format($counts['refills']) . " after a write, $needless", Style::Plain];
        }
        if ($memos > 0) {
            yield 'Memoized' => [self::hits($counts['memo_hits'], $memos), Style::Plain];
        }
        if ($all->pages() > 0) {
            $stored = number_format($counts['page_stores']);
            yield 'Pages' => [self::hits($counts['page_hits'], $all->pages()) . ". Stored: $stored", Style::Plain];
        }
        if ($counts['verified'] > 0) {
            $differed = number_format($counts['differences']);
            $style = $counts['differences'] > 0 ? Style::Bad : Style::Plain;
            yield 'Verified' => [Text::counted($counts['verified'], 'hit') . ", of which $differed differed", $style];
        }
    }

    /** @return array{string, Style} */
    private static function net(Shape $all): array
    {
        [$verdict, $style] = match (true) {
            $all->net() < 0 => ['A LOSS', Style::Bad],
            $all->isGainUnsure() => ['An unsure gain', Style::Warning],
            default => ['A gain', Style::Good],
        };
        $net = abs($all->net());
        $requests = $all->counts['requests'];
        $each = $requests > 0 ? ', ' . Text::duration($net / $requests) . ' a request' : '';

        [$saved, $spent] = [Text::duration($all->counts['saved_time']), Text::duration($all->counts['cache_time'])];

        return ["$verdict of " . Text::duration($net) . "$each: $saved saved, $spent spent", $style];
    }

    private static function hits(int|float $hits, int|float $all): string
    {
        return number_format($all) . ($all > 0 ? ', ' . Text::share($hits, $all) . ' hits' : '');
    }
}
