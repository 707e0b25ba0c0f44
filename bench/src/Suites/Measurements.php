<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Lab;
use Bench\Load;
use Bench\Report;
use Bench\SelectCounter;
use Bench\Traffic;
use Harness\WebServer;

/** What the suites have in common. */
abstract class Measurements
{
    /** For a command-line worker: it reuses clocks as a web request does. */
    protected const AS_IN_FPM = ['selectcache.clock_reuse_ms' => 50];

    public function __construct(protected readonly Lab $lab, protected readonly Report $report)
    {
    }

    /** @param list<string> $requests */
    protected function load(WebServer $shop, array $requests): Load
    {
        return new Load($shop->url, $requests, new SelectCounter($this->lab->stack()->environment));
    }

    protected function traffic(): Traffic
    {
        return new Traffic($this->lab->options->quick ? 200 : 2000);
    }

    /** Loads every page of the traffic: twice, or the workers would take these for queries that never repeat. */
    protected function visitAll(WebServer $shop): WebServer
    {
        foreach ($this->traffic()->paths() as $path) {
            Load::fetch($shop->url . $path);
            Load::fetch($shop->url . $path);
        }

        return $shop;
    }

    /** @return array<string, int|float> SelectCache\stats() at the end of one request */
    protected static function statsOf(WebServer $shop, string $path): array
    {
        return json_decode(Load::fetch("$shop->url$path&stats")->header('X-Stats'), true);
    }
}
