<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Load;
use Bench\Progress;
use Bench\Variant;

/** Shows where invalidation by table stops paying: every order writes products, orders and order_lines. */
final class Orders extends Measurements
{
    private const PERCENTAGES = [0, 0.1, 1, 5];

    public function run(): void
    {
        $traffic = $this->traffic();
        $schema = $this->lab->stack()->schema;
        $schema->sql('UPDATE products SET stock = 1000000 WHERE id <= ?', [$traffic->products]);
        $uncached = $this->lab->shop(Variant::NoCache);
        $cached = $this->lab->shop(Variant::Database);
        Progress::show('Loading every page');
        foreach ($traffic->paths() as $path) {
            // Twice, or the workers would take these for queries that never repeat and stop storing them.
            Load::fetch($cached->url . $path);
            Load::fetch($cached->url . $path);
        }
        $rows = [];
        foreach (self::PERCENTAGES as $percentage) {
            $requests = $traffic->requests($percentage);
            $without = $this->load($uncached, $requests);
            $with = $this->load($cached, $requests);
            ['off' => $off, 'on' => $on] = $this->lab->interleave("$percentage% orders", 3, [
                'off' => fn () => $without->run($this->lab->seconds(2)),
                'on' => fn () => $with->run($this->lab->seconds(3)),
            ]);
            $rows["$percentage% orders, no cache"] = $off;
            $rows["$percentage% orders, selectcache"] = $on + [
                'hits %' => 100 * (1 - $on['database queries/page'] / $off['database queries/page']),
                'x no cache' => $on['pages/s'] / $off['pages/s'],
            ];
        }
        $this->report->table('A Zipf mix of pages', $rows);
    }
}
