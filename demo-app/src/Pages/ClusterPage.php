<?php

declare(strict_types=1);

namespace Shop\Pages;

use SelectCache\Distribution;
use SelectCache\Tool\Statistics;
use Shop\Cluster\Reshuffle;
use Shop\Cluster\Server;
use Shop\Cluster\ServerStatus;
use Shop\Http\Page;
use Shop\Http\Request;

use function SelectCache\stats;

/** How the cache fares, its servers as they are, and what a change among them would do. No change is made. */
final class ClusterPage
{
    public function __construct(private readonly Request $request)
    {
    }

    public function show(): Page
    {
        $servers = Server::configured();
        if ($servers === []) {
            return Page::problem(200, 'No cache servers', 'Set selectcache.servers to see them here.');
        }
        $leaving = count($servers) > 1 ? $this->request->number('leaves') : null;
        $leaving = $leaving !== null && $leaving <= count($servers) ? $leaving : null;
        $after = $leaving === null
            ? [...$servers, Server::imaginary()]
            : array_diff_key($servers, [$leaving - 1 => true]);

        return new Page('cluster', 'Cache cluster', [
            'statistics' => Statistics::take(),
            'stats' => stats(),
            'statuses' => array_map(ServerStatus::ask(...), $servers),
            'leaving' => $leaving,
            'reshuffles' => array_map(
                static fn (Distribution $distribution): Reshuffle => new Reshuffle($distribution, $servers, $after),
                Distribution::cases(),
            ),
        ]);
    }
}
