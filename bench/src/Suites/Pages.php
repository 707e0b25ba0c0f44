<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
use Bench\SelectCounter;

/** Each page of the demo shop with its cache switch off and on. */
final class Pages extends Measurements
{
    public function run(): void
    {
        $givenUrl = $this->lab->options->url;
        $selects = new SelectCounter($givenUrl === null ? $this->lab->stack()->environment : getenv());
        $url = $givenUrl ?? $this->lab->demo()->url;
        $rows = [];
        foreach (Load::PAGES as $page => $path) {
            if (Load::fetch("$url$path&cache=off")->body !== Load::fetch("$url$path&cache=on")->body) {
                throw new \RuntimeException("The $page page differs with the cache off and on");
            }
            $off = new Load($url, ["GET $path&cache=off"], $selects);
            $on = new Load($url, ["GET $path&cache=on"], $selects);
            $results = $this->lab->interleave("The $page page", 3, [
                'off' => fn () => $off->run($this->lab->seconds(2)),
                'on' => fn () => $on->run($this->lab->seconds(2)),
            ]);
            $gain = $results['on']['pages/s'] / $results['off']['pages/s'];
            $rows["$page, cache off"] = $results['off'];
            $rows["$page, selectcache"] = $results['on'] + ['x off' => $gain];
        }
        $this->report->table('The shop', $rows);
        $this->report->atLeast(5, 'category page, x cache off', $rows['category, selectcache']['x off']);
    }
}
