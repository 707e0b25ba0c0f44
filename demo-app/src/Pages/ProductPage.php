<?php

declare(strict_types=1);

namespace Shop\Pages;

use Shop\Data\Catalogue;
use Shop\Data\Fragments;
use Shop\Data\Till;
use Shop\Http\FormGuard;
use Shop\Http\Page;
use Shop\Http\Redirect;
use Shop\Http\Request;

/** One product, and its order form. */
final class ProductPage
{
    public function __construct(
        private readonly Catalogue $catalogue,
        private readonly Fragments $fragments,
        private readonly Till $till,
        private readonly Request $request,
        private readonly FormGuard $guard,
    ) {
    }

    public function show(int $id, ?string $error = null): Page
    {
        $product = $this->catalogue->product($id);
        if ($product === null) {
            return Page::notFound('product');
        }
        $orderId = $this->request->number('order');

        return new Page('product', $product['name'], [
            'product' => $product,
            'sold' => $this->catalogue->unitsSold($id),
            'reviews' => $this->fragments->render(
                "reviews of product $id",
                'latest-reviews',
                fn (): array => ['reviews' => $this->catalogue->reviewsOf($id)],
            ),
            'fromBrand' => $this->fragments->render(
                "more from maker {$product['brand_id']} than product $id",
                'cards',
                fn (): array => ['products' => $this->catalogue->topRatedOfBrand($product['brand_id'], $id)],
            ),
            'order' => $orderId === null ? null : $this->catalogue->orderLine($orderId, $id),
            'token' => $this->guard->token(),
            'error' => $error,
        ], $error === null ? 200 : 422);
    }

    public function order(int $id): Page|Redirect
    {
        $quantity = $this->request->number('quantity');
        if ($quantity === null) {
            return $this->show($id, 'The quantity must be a whole number from 1.');
        }
        $orderId = $this->till->placeOrder($id, $quantity);

        return $orderId === null
            ? $this->show($id, 'We do not have that many in stock, so nothing was ordered.')
            : new Redirect("/product/$id?order=$orderId");
    }
}
