<?php

declare(strict_types=1);

namespace Shop\Data;

/** Every write of the shop. */
final class Till
{
    public function __construct(private readonly Store $store)
    {
    }

    public function setPrice(int $productId, Price $price): void
    {
        $this->store->execute('UPDATE products SET price = ? WHERE id = ?', [$price->decimal, $productId]);
    }

    /** Returns the order's number, or null if there is not that much in stock. */
    public function placeOrder(int $productId, int $quantity): ?int
    {
        return $this->store->transaction(function () use ($productId, $quantity): ?int {
            $taken = $this->store->execute(
                'UPDATE products SET stock = stock - ? WHERE id = ? AND stock >= ?',
                [$quantity, $productId, $quantity],
            );
            if ($taken === 0) {
                return null;
            }
            $this->store->execute('INSERT INTO orders () VALUES ()');
            $orderId = $this->store->lastInsertId();
            $this->store->execute(
                'INSERT INTO order_lines SELECT ?, 1, id, ?, price FROM products WHERE id = ?',
                [$orderId, $quantity, $productId],
            );

            return $orderId;
        });
    }
}
