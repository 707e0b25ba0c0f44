<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** Whether the page cache is on for this host's web servers, and what became of the last minute's pages. */
final class PageCheck
{
    public function __construct(private readonly Findings $findings)
    {
    }

    public function run(Neighbours $neighbours, Statistics $statistics): void
    {
        $isOn = $this->checkSettings($neighbours);
        $all = $statistics->all;
        if ($all->pages() == 0) {
            $this->findings->note($isOn
                ? "The page cache is on, but no request reported a call of cachePage() in the {$statistics->span()}."
                : 'The page cache is off. It needs selectcache.pages = 1, and a call of cachePage().');

            return;
        }
        $answered = 'The page cache answered ' . Text::share($all->counts['page_hits'], $all->pages()) . ' of '
            . Text::counted($all->pages(), 'page') . " in the {$statistics->span()}";
        $advice = PageAdvice::for($statistics);
        if ($all->counts['page_hits'] + $all->counts['page_stores'] > 0) {
            $this->findings->fine("$answered.");
            array_map($this->findings->note(...), $advice);
        } else {
            $causes = $statistics->pageCauses->main();
            $refusals = array_filter($causes, static fn (array $cause): bool => $cause['kind'] === 'refused');
            $cause = current($refusals ?: $causes)['text'] ?? 'none was given';
            $this->findings->warn(
                "$answered, and stored none. The main cause: $cause.",
                $advice[0] ?? 'selectcache top gives the others.',
            );
        }
    }

    /** Whether it is on for any of them. Where all SAPIs share their settings, this PHP stands for them. */
    private function checkSettings(Neighbours $neighbours): bool
    {
        $isOnAnywhere = $neighbours->atStart === [] && Ini::isOn(ini_get('selectcache.pages'));
        foreach ($neighbours->atStart as $place => $settings) {
            $isOn = Ini::isOn($neighbours->settings[$place]['selectcache.pages'] ?? '');
            $wasOn = Ini::isOn($settings['selectcache.pages'] ?? '');
            if ($isOn && !$wasOn) {
                $this->findings->fail(
                    "$place sets selectcache.pages, which is too late: PHP must start with it.",
                    'Set selectcache.pages = 1 in ' . Ini::sharedFile() . '.',
                );
            }
            $isOnAnywhere = $isOnAnywhere || ($isOn && $wasOn);
        }

        return $isOnAnywhere;
    }
}
