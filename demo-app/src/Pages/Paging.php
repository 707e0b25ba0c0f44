<?php

declare(strict_types=1);

namespace Shop\Pages;

use Shop\Data\Catalogue;
use Shop\Http\Request;

/** Which page of a list to show. A page past the end gives the last one. */
final class Paging
{
    public readonly int $page;
    public readonly int $lastPage;

    public function __construct(private readonly Request $request, public readonly int $total)
    {
        $this->lastPage = max(1, (int) ceil($total / Catalogue::PAGE_SIZE));
        $this->page = min($request->number('page') ?? 1, $this->lastPage);
    }

    public function link(int $page): string
    {
        return $this->request->link(['page' => $page]);
    }
}
