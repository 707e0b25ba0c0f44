<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** The lines of configuration that would have more pages answered. */
final class PageAdvice
{
    /** The reasons of an entry that may have been overwritten. */
    private const ABSENT = ['PAGE_NEW', 'PAGE_GONE', 'NOT_CACHED', 'NOT_SHARED', 'MEMO_NOT_SHARED'];

    /** As sc_input_describe() names a whole array, with the file, the line and any function that used it. */
    private const WHOLE_ARRAY = '/ (\$_[A-Z]+) at (.+):\d+(?: in ([\w\\\\:]+))?$/';

    /** @return list<string> the most pages first */
    public static function for(Statistics $statistics): array
    {
        $pages = $statistics->all->pages();
        $counts = [];
        foreach ($statistics->pageCauses->main() as $cause) {
            $remedy = self::remedy($cause['name'], $cause['text'], $statistics);
            if ($remedy !== null) {
                $counts[$remedy][$cause['kind']] = ($counts[$remedy][$cause['kind']] ?? 0) + $cause['count'];
            }
        }
        $counts = array_map(max(...), $counts);
        arsort($counts);
        $advice = [];
        foreach ($counts as $remedy => $count) {
            if ($count > Advice::LEAST_SHARE * $pages) {
                $advice[] = Text::share($count, $pages) . " of pages $remedy.";
            }
        }

        return [...$advice, ...self::onRoom($statistics)];
    }

    private static function remedy(string $name, string $text, Statistics $statistics): ?string
    {
        $presentTime = $statistics->reasonTexts['PRESENT_TIME'] ?? null;

        return match (true) {
            $name === 'PAGE_OFF' => 'found the page cache off: set selectcache.pages = 1 in ' . Ini::sharedFile()
                . ', and restart PHP',
            // A page freezes the time of its own reads, but not of those inside a memoize() in it.
            $name === 'MEMO_BYPASSED' && $presentTime !== null && str_ends_with($text, $presentTime) =>
                'have a query with NOW() or the like: if they may be 10 s old, set selectcache.now_ttl = 10',
            $name === 'PAGE_WHOLE_SERVER', $name === 'PAGE_SPLIT' => self::trust($text),
            default => null,
        };
    }

    private static function trust(string $text): ?string
    {
        if (!preg_match(self::WHOLE_ARRAY, $text, $found)) {
            return null;
        }
        $place = var_export($found[3] ?? implode('/', array_slice(explode('/', $found[2]), -2)), true);

        return "use all of $found[1] in one place: give cachePage() trusted: [$place], but only if that code "
            . 'just rewrites the array in place. Otherwise visitors get each other\'s pages';
    }

    /** @return list<string> */
    private static function onRoom(Statistics $statistics): array
    {
        $all = $statistics->all;
        $tier = $statistics->tiers->tightest();
        $absent = max(
            $statistics->pageCauses->count(...self::ABSENT) / max(1, $all->pages()),
            array_sum(array_intersect_key($all->reasons, array_flip(self::ABSENT))) / max(1, $all->reads()),
        );
        if ($tier === null || $tier['seconds'] >= Statistics::SECONDS || $absent <= Advice::LEAST_SHARE) {
            return [];
        }
        // Enough to keep an entry for a minute, but in steps that the host's memory is likely to bear.
        $size = max(2 ** 20, $tier['size']) * min(4, max(2, Statistics::SECONDS / max(1, $tier['seconds'])));
        $megabytes = 2 ** (int) ceil(log($size / 2 ** 20, 2));

        return ["The host tier of $tier[host] is overwritten every " . Text::duration($tier['seconds'] * 1e6)
            . ": set selectcache.shared_size = {$megabytes}M, and restart PHP."];
    }
}
