<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** selectcache status. It exits with 1 if this PHP is not caching, or a cache server does not answer. */
final class Status
{
    private const WIDTH = 80;
    private const PAGE_CAUSES = 3;

    public static function run(): int
    {
        $overview = new Overview();
        $isLive = stream_isatty(STDOUT) && getenv('TERM') !== 'dumb';
        $width = $isLive ? self::WIDTH : Top::PIPE_WIDTH;
        $lines = [
            ...($overview->troubles === [] ? [self::health($overview->servers)] : []),
            new Line($overview->title()),
            ...$overview->lines($width),
        ];
        $statistics = $overview->statistics;
        foreach (array_slice($statistics->pageCauses->main(), 0, self::PAGE_CAUSES) as $cause) {
            $share = Text::share($cause['count'], $statistics->all->pages());
            array_push($lines, ...Overview::labelled('', "$share of pages: $cause[text]", $width));
        }
        foreach (array_merge($lines, ...$overview->adviceLines($width)) as $line) {
            echo $isLive ? $line->styled(Top::PIPE_WIDTH, Terminal::hasColour()) : $line->plain(), "\n";
        }

        return (int) ($overview->troubles !== []);
    }

    /** @param list<array<string, mixed>> $servers */
    private static function health(array $servers): Line
    {
        $follower = in_array(true, array_column($servers, 'hasFollower'), strict: true) ? 'a' : 'no';

        return (new Line('This PHP can cache.', Style::Good))
            ->add(' ' . Text::counted(count($servers), 'cache server') . " up, and $follower follower.");
    }
}
