<?php

declare(strict_types=1);

namespace Bench;

use Random\Engine\Mt19937;
use Random\Randomizer;

/** A seeded mix of visits. Within each kind of page, the one of rank n is visited in proportion to 1/n. */
final class Traffic
{
    private const REQUESTS = 50_000;

    /** Of every ten requests. */
    private const SHARES = ['home' => 1, 'category' => 3, 'product' => 5, 'search' => 1];

    private const COLOURS = ['teal', 'navy', 'sage', 'clay', 'rose'];
    private const THINGS = ['kettle', 'lamp', 'mug', 'boots', 'tent', 'vase', 'watch', 'radio'];

    /** @var array<string, list<string>> by kind, most popular first */
    private array $paths = ['home' => ['/?bar=off']];

    public function __construct(public readonly int $products)
    {
        foreach (range(1, 5) as $page) {
            foreach (range(1, 24) as $category) {
                $this->paths['category'][] = "/category/$category?page=$page&bar=off";
            }
        }
        foreach (range(1, $products) as $product) {
            $this->paths['product'][] = "/product/$product?bar=off";
        }
        foreach (self::COLOURS as $colour) {
            foreach (self::THINGS as $thing) {
                $this->paths['search'][] = "/search?q=$colour+$thing&bar=off";
            }
        }
    }

    /** @return list<string> */
    public function paths(): array
    {
        return array_merge(...array_values($this->paths));
    }

    /** @return list<string> as Load takes them, with the orders evenly spaced */
    public function requests(int|float $percentOrders): array
    {
        $random = new Randomizer(new Mt19937(1));
        $requests = [];
        foreach (self::SHARES as $kind => $share) {
            foreach (self::zipf($this->paths[$kind], self::REQUESTS * $share / 10) as $path) {
                $requests[] = "GET $path";
            }
        }
        $requests = $random->shuffleArray($requests);
        $orders = (int) round(self::REQUESTS * $percentOrders / 100);
        foreach ($random->shuffleArray(self::zipf($this->paths['product'], $orders)) as $index => $path) {
            $requests[intdiv($index * self::REQUESTS, $orders)] = "POST $path quantity=1&token=" . Load::TOKEN;
        }

        return $requests;
    }

    /**
     * @param list<string> $ranked
     * @return list<string> $count of them, each as often as its rank calls for
     */
    private static function zipf(array $ranked, int $count): array
    {
        $weights = array_map(static fn (int $rank): float => 1 / $rank, range(1, count($ranked)));
        $scale = $count / array_sum($weights);
        $picks = [];
        $due = 0.0;
        foreach ($ranked as $index => $path) {
            $due += $weights[$index] * $scale;
            while (count($picks) < round($due)) {
                $picks[] = $path;
            }
        }

        return $picks;
    }
}
