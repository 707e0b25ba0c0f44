<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Progress;
use Bench\Variant;
use Harness\WebServer;

/** What writes leave of the gain. Every order writes products, orders and order_lines. */
final class Orders extends Measurements
{
    /** The percentages of requests that place an order. */
    public const PARTS = ['0', '0.1', '1', '5'];

    private const BUSIEST = '5';

    /** @param list<string> $percentages none means all */
    public function run(array $percentages): void
    {
        $percentages = $percentages ?: self::PARTS;
        sort($percentages);
        $schema = $this->lab->stack()->schema;
        $schema->sql('UPDATE products SET stock = 1000000 WHERE id <= ?', [$this->traffic()->products]);
        $shops = [
            Variant::NoCache->value => $this->lab->shop(Variant::NoCache),
            Variant::Database->value => $this->warmShop(Variant::Database),
        ];
        $rows = [];
        foreach ($percentages as $percentage) {
            if ($percentage === self::BUSIEST) {
                $shops[Variant::Patient->value] = $this->warmShop(Variant::Patient);
                $shops[Variant::ByTable->value] = $this->warmShop(Variant::ByTable);
            }
            $rows += $this->measure($shops, $percentage);
        }
        $this->report->table('A Zipf mix of pages', $rows);
        if (in_array(self::BUSIEST, $percentages, true)) {
            [$exact, $patient] = ['5% orders, ' . Variant::Database->value, '5% orders, ' . Variant::Patient->value];
            $this->report->atLeast(88, "$exact, hits %", $rows[$exact]['hits %']);
            $this->report->atLeast(6, "$patient, x no cache", $rows[$patient]['x no cache']);
        }
    }

    private function warmShop(Variant $variant): WebServer
    {
        Progress::show("Loading every page: $variant->value");

        return $this->visitAll($this->lab->shop($variant));
    }

    /**
     * @param array<string, WebServer> $shops
     * @return array<string, array<string, int|float>>
     */
    private function measure(array $shops, string $percentage): array
    {
        $requests = $this->traffic()->requests((float) $percentage);
        $measurements = array_map(function (WebServer $shop) use ($requests): callable {
            $load = $this->load($shop, $requests);

            return fn (): array => $load->run($this->lab->options->quick ? 3 : 8);
        }, $shops);
        $results = $this->lab->interleave("$percentage% orders", 3, $measurements);
        $off = $results[Variant::NoCache->value];
        $rows = [];
        foreach ($results as $name => $row) {
            $rows["$percentage% orders, $name"] = $row + ($name === Variant::NoCache->value ? [] : [
                'hits %' => 100 * (1 - $row['database queries/page'] / $off['database queries/page']),
                'x no cache' => $row['pages/s'] / $off['pages/s'],
            ]);
        }

        return $rows;
    }
}
