<?php

declare(strict_types=1);

namespace Shop\Data;

/** The orders that a category can be listed in. Each has an index. */
enum Sort: string
{
    case Rating = 'rating';
    case Newest = 'newest';
    case Cheapest = 'cheapest';
    case Dearest = 'dearest';

    public function label(): string
    {
        return match ($this) {
            self::Rating => 'Top rated',
            self::Newest => 'Newest',
            self::Cheapest => 'Lowest price',
            self::Dearest => 'Highest price',
        };
    }

    public function sql(): string
    {
        return match ($this) {
            self::Rating => 'rating DESC, review_count DESC, id DESC',
            self::Newest => 'id DESC',
            self::Cheapest => 'price, id',
            self::Dearest => 'price DESC, id DESC',
        };
    }
}
