<?php

declare(strict_types=1);

namespace Shop\Pages;

use Shop\Data\Catalogue;
use Shop\Data\Price;
use Shop\Data\Till;
use Shop\Http\FormGuard;
use Shop\Http\Page;
use Shop\Http\Redirect;
use Shop\Http\Request;

/** Edits the price of one product, or of the best sellers if none is named. */
final class PriceEditor
{
    public function __construct(
        private readonly Catalogue $catalogue,
        private readonly Till $till,
        private readonly Request $request,
        private readonly FormGuard $guard,
    ) {
    }

    public function show(?string $error = null): Page
    {
        $products = trim($this->request->text('product')) === ''
            ? $this->catalogue->bestSellers(8)
            : array_filter([$this->namedProduct()]);
        if ($products === []) {
            return Page::notFound('product');
        }

        return new Page('prices', 'Price editor', [
            'products' => $products,
            'token' => $this->guard->token(),
            'error' => $error,
            'typed' => $error === null ? null : $this->request->text('price'),
        ], $error === null ? 200 : 422);
    }

    public function save(): Page|Redirect
    {
        $product = $this->namedProduct();
        if ($product === null) {
            return Page::notFound('product');
        }
        $price = Price::parse($this->request->text('price'));
        if ($price === null) {
            return $this->show('Give a price from 0.01 to 99999.99, such as 24.50.');
        }
        $this->till->setPrice($product['id'], $price);

        return new Redirect("/product/{$product['id']}?saved=price");
    }

    /** @return ?array<string, mixed> */
    private function namedProduct(): ?array
    {
        $id = $this->request->number('product');

        return $id === null ? null : $this->catalogue->product($id);
    }
}
