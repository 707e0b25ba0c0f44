<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
use Bench\SelectCounter;

/** Each page of the demo shop in each position of its cache switch. */
final class Pages extends Measurements
{
    private const SWITCH = ['cache off' => 'off', 'selectcache' => 'on', 'selectcache pages' => 'pages'];

    public function run(): void
    {
        $givenUrl = $this->lab->options->url;
        $selects = new SelectCounter($givenUrl === null ? $this->lab->stack()->environment : getenv());
        $url = $givenUrl ?? $this->lab->demo()->url;
        $rows = [];
        foreach (Load::PAGES as $page => $path) {
            $bodies = $measurements = [];
            foreach (self::SWITCH as $name => $position) {
                $bodies[] = Load::fetch("$url$path&cache=$position")->body;
                $load = new Load($url, ["GET $path&cache=$position"], $selects);
                $measurements[$name] = fn () => $load->run($this->lab->seconds(2));
            }
            if (count(array_unique($bodies)) > 1) {
                throw new \RuntimeException("The $page page differs with the cache off and on");
            }
            $results = $this->lab->interleave("The $page page", 3, $measurements);
            foreach ($results as $name => $figures) {
                $gain = $figures['pages/s'] / $results['cache off']['pages/s'];
                $rows["$page, $name"] = $figures + ($name === 'cache off' ? [] : ['x off' => $gain]);
            }
        }
        $this->report->table('The shop', $rows);
        $this->report->atLeast(5, 'category page, x cache off', $rows['category, selectcache']['x off']);
    }
}
