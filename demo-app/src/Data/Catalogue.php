<?php

declare(strict_types=1);

namespace Shop\Data;

/**
 * Every read of the shop. A list picks its ids from an index first and joins only those, so that it is as
 * quick as it can be without a cache. Every order is total, so the same data always gives the same page.
 */
final class Catalogue
{
    public const PAGE_SIZE = 12;

    /** What templates/cards.php shows of a product. */
    private const CARD = 'p.id, p.name, p.colour, p.price, p.rating, p.review_count, b.name AS brand, c.picture';
    private const CARD_JOINS = 'JOIN brands b ON b.id = p.brand_id JOIN categories c ON c.id = p.category_id';
    private const CARDS_OF = 'SELECT ' . self::CARD . ' FROM (';
    private const PICKED = ') picked JOIN products p USING (id) ' . self::CARD_JOINS;

    private const TOP_RATED = self::CARDS_OF . 'SELECT id FROM products WHERE category_id = ?
        ORDER BY rating DESC, review_count DESC, id DESC LIMIT 1' . self::PICKED;

    private const MATCHES = 'FROM products WHERE MATCH (name) AGAINST (? IN BOOLEAN MODE)';

    /** "Lately" is the latest 2,000 orders, about a week of the generated sales. */
    private const SOLD_LATELY = 'SELECT product_id AS id, SUM(quantity) AS sold FROM order_lines';
    private const LATELY = 'order_id > (SELECT MAX(id) - 2000 FROM orders)';
    private const MOST_SOLD = 'GROUP BY product_id ORDER BY sold DESC, product_id LIMIT ?';

    public function __construct(private readonly Store $store)
    {
    }

    /** @return list<array<string, mixed>> */
    public function departments(): array
    {
        return $this->store->query('SELECT id, name, tagline FROM departments ORDER BY id');
    }

    /** @return list<array<string, mixed>> */
    public function categories(): array
    {
        return $this->store->query('SELECT id, department_id, name FROM categories ORDER BY id');
    }

    /** @return ?array<string, mixed> */
    public function category(int $id): ?array
    {
        return $this->store->query(
            'SELECT c.*, d.name AS department FROM categories c JOIN departments d ON d.id = c.department_id
            WHERE c.id = ?',
            [$id],
        )[0] ?? null;
    }

    /** @return list<array<string, mixed>> */
    public function categoriesOf(int $departmentId): array
    {
        return $this->store->query(
            'SELECT id, name FROM categories WHERE department_id = ? ORDER BY id',
            [$departmentId],
        );
    }

    /** @return list<array<string, mixed>> the brands of a category, each with its number of products */
    public function brandsIn(int $categoryId): array
    {
        return $this->store->query(
            'SELECT b.id, b.name, products FROM brands b JOIN (
                SELECT brand_id, COUNT(*) AS products FROM products WHERE category_id = ? GROUP BY brand_id
            ) counts ON brand_id = b.id ORDER BY b.name',
            [$categoryId],
        );
    }

    /** @return array{lowest: ?string, highest: ?string} */
    public function priceRange(int $categoryId): array
    {
        return $this->store->query(
            'SELECT MIN(price) AS lowest, MAX(price) AS highest FROM products WHERE category_id = ?',
            [$categoryId],
        )[0];
    }

    /** @return list<array<string, mixed>> */
    public function productsIn(int $categoryId, ?int $brandId, Sort $sort, int $page): array
    {
        $brand = $brandId === null ? '' : ' AND brand_id = ?';

        return $this->store->query(
            self::CARDS_OF . "SELECT id FROM products WHERE category_id = ?$brand
            ORDER BY {$sort->sql()} LIMIT ? OFFSET ?" . self::PICKED . " ORDER BY {$sort->sql()}",
            [$categoryId, ...($brandId === null ? [] : [$brandId]), self::PAGE_SIZE, ($page - 1) * self::PAGE_SIZE],
        );
    }

    /** @return ?array<string, mixed> */
    public function topRatedIn(int $categoryId): ?array
    {
        return $this->store->query(self::TOP_RATED, [$categoryId])[0] ?? null;
    }

    /** @return list<array<string, mixed>> */
    public function topRatedOfBrand(int $brandId, int $exceptId): array
    {
        $order = Sort::Rating->sql();

        return $this->store->query(
            self::CARDS_OF . "SELECT id FROM products WHERE brand_id = ? AND id <> ? ORDER BY $order LIMIT 4"
            . self::PICKED . " ORDER BY $order",
            [$brandId, $exceptId],
        );
    }

    /** @return list<array<string, mixed>> */
    public function newest(): array
    {
        return $this->store->query(
            self::CARDS_OF . 'SELECT id FROM products ORDER BY id DESC LIMIT 4' . self::PICKED . ' ORDER BY p.id DESC',
        );
    }

    /** @return list<array<string, mixed>> */
    public function bestSellers(int $count): array
    {
        return $this->store->query(
            self::CARDS_OF . self::SOLD_LATELY . ' WHERE ' . self::LATELY . ' ' . self::MOST_SOLD
            . self::PICKED . ' ORDER BY sold DESC, p.id',
            [$count],
        );
    }

    /**
     * Left to itself, the optimizer picks a plan that takes twice as long.
     *
     * @return list<array<string, mixed>>
     */
    public function bestSellersIn(int $categoryId): array
    {
        return $this->store->query(
            self::CARDS_OF . self::SOLD_LATELY . ' STRAIGHT_JOIN products FORCE INDEX (newest)
            ON products.id = product_id WHERE category_id = ? AND ' . self::LATELY . ' ' . self::MOST_SOLD
            . self::PICKED . ' ORDER BY sold DESC, p.id',
            [$categoryId, 4],
        );
    }

    /** @return ?array<string, mixed> */
    public function product(int $id): ?array
    {
        return $this->store->query(
            'SELECT ' . self::CARD . ', p.stock, p.category_id, p.brand_id, c.name AS category, c.blurb, b.city,
            b.founded FROM products p ' . self::CARD_JOINS . ' WHERE p.id = ?',
            [$id],
        )[0] ?? null;
    }

    public function unitsSold(int $productId): int
    {
        return (int) $this->store->query(
            'SELECT SUM(quantity) AS sold FROM order_lines WHERE product_id = ?',
            [$productId],
        )[0]['sold'];
    }

    /** @return ?array<string, mixed> */
    public function orderLine(int $orderId, int $productId): ?array
    {
        return $this->store->query(
            'SELECT order_id, quantity, quantity * unit_price AS total FROM order_lines
            WHERE order_id = ? AND product_id = ? ORDER BY line LIMIT 1',
            [$orderId, $productId],
        )[0] ?? null;
    }

    /** @return list<array<string, mixed>> */
    public function reviewsOf(int $productId): array
    {
        return $this->store->query(
            'SELECT author, stars, body, written_on FROM reviews WHERE product_id = ? ORDER BY id DESC LIMIT 3',
            [$productId],
        );
    }

    /** @return list<array<string, mixed>> */
    public function latestPraise(): array
    {
        return $this->store->query(
            'SELECT author, stars, body, written_on FROM reviews WHERE stars = 5 ORDER BY id DESC LIMIT 3',
        );
    }

    /** @return list<array<string, mixed>> */
    public function brands(): array
    {
        return $this->store->query('SELECT name FROM brands ORDER BY name');
    }

    public function countMatches(SearchText $text): int
    {
        return $this->store->query('SELECT COUNT(*) AS matches ' . self::MATCHES, [$text->fullText()])[0]['matches'];
    }

    /** @return list<array<string, mixed>> */
    public function matches(SearchText $text, int $page): array
    {
        $order = Sort::Rating->sql();

        return $this->store->query(
            self::CARDS_OF . 'SELECT id ' . self::MATCHES . " ORDER BY $order LIMIT ? OFFSET ?"
            . self::PICKED . " ORDER BY $order",
            [$text->fullText(), self::PAGE_SIZE, ($page - 1) * self::PAGE_SIZE],
        );
    }
}
