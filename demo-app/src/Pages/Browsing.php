<?php

declare(strict_types=1);

namespace Shop\Pages;

use Shop\Data\Catalogue;
use Shop\Data\Fragments;
use Shop\Data\SearchText;
use Shop\Data\Sort;
use Shop\Http\Page;
use Shop\Http\Request;

/** The pages that list products. */
final class Browsing
{
    public function __construct(
        private readonly Catalogue $catalogue,
        private readonly Fragments $fragments,
        private readonly Request $request,
    ) {
    }

    public function home(): Page
    {
        $shelves = [];
        foreach ($this->catalogue->categories() as $category) {
            $product = $this->catalogue->topRatedIn($category['id']);
            if ($product !== null) {
                $shelves[$category['department_id']]['categories'][] = $category;
                $shelves[$category['department_id']]['products'][] = $product;
            }
        }

        return new Page('home', 'Good things for every day', [
            'shelves' => $shelves,
            'bestSellers' => $this->catalogue->bestSellers(4),
            'newest' => $this->catalogue->newest(),
            'reviews' => $this->catalogue->latestPraise(),
            'brands' => $this->catalogue->brands(),
        ]);
    }

    public function category(int $id): Page
    {
        $category = $this->catalogue->category($id);
        if ($category === null) {
            return Page::notFound('category');
        }
        $brands = $this->catalogue->brandsIn($id);
        $counts = array_column($brands, 'products', 'id');
        $brandId = $this->request->number('brand');
        $sort = Sort::tryFrom($this->request->text('sort')) ?? Sort::Rating;
        $paging = new Paging($this->request, $brandId === null ? array_sum($counts) : $counts[$brandId] ?? 0);

        return new Page('category', $category['name'], [
            'category' => $category,
            'siblings' => $this->catalogue->categoriesOf($category['department_id']),
            'prices' => $this->catalogue->priceRange($id),
            'bestSellers' => $this->fragments->render(
                "best sellers in category $id",
                'cards',
                fn (): array => ['products' => $this->catalogue->bestSellersIn($id)],
            ),
            'products' => $this->fragments->render(
                "page $paging->page of category $id by $sort->value" . ($brandId === null ? '' : ", maker $brandId"),
                'cards',
                fn (): array => ['products' => $this->catalogue->productsIn($id, $brandId, $sort, $paging->page)],
            ),
            'brands' => $brands,
            'brandId' => $brandId,
            'sort' => $sort,
            'paging' => $paging,
        ]);
    }

    public function search(): Page
    {
        $text = new SearchText($this->request->text('q'));
        $advice = match (true) {
            $text->isTooLong() => 'Search for at most ' . SearchText::LONGEST_TEXT . ' characters.',
            $text->words === [] => 'Search for a word of at least ' . SearchText::SHORTEST_WORD . ' letters.',
            default => null,
        };
        $paging = new Paging($this->request, $advice === null ? $this->catalogue->countMatches($text) : 0);

        return new Page('search', 'Search', [
            'text' => $text,
            'advice' => $advice,
            'paging' => $paging,
            'products' => $paging->total === 0 ? [] : $this->catalogue->matches($text, $paging->page),
        ]);
    }
}
