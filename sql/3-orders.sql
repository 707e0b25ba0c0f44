-- Invents two years of sales: two orders for each product, of one to four lines, so five lines for each product.

SET @products = (SELECT MAX(id) FROM products);
SET foreign_key_checks = 0, unique_checks = 0;

INSERT INTO orders
    WITH RECURSIVE counter (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter WHERE n < 999)
    SELECT id, TIMESTAMP '2024-01-01 08:00:00' + INTERVAL (id * 31536000 DIV @products) SECOND
    FROM (
        SELECT high.n * 1000 + low.n + 1 AS id FROM counter high CROSS JOIN counter low
        WHERE high.n <= @products DIV 500
    ) ids
    WHERE id <= 2 * @products ORDER BY id;

-- Cubing an even draw makes low ids the best sellers.
INSERT INTO order_lines
    SELECT order_id, line, product_id, quantity, price
    FROM (
        SELECT
            id AS order_id,
            line,
            CAST(1 + FLOOR(@products * POW(CRC32(MD5(id * 4 + line)) / 4294967296, 3)) AS SIGNED) AS product_id,
            1 + (id + line) % 7 DIV 5 AS quantity
        FROM orders
        JOIN (SELECT 1 AS line UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4) positions ON line <= 1 + id % 4
    ) sales
    STRAIGHT_JOIN products ON products.id = product_id
    ORDER BY order_id, line;

SET foreign_key_checks = 1, unique_checks = 1;
ANALYZE TABLE departments, categories, brands, products, reviews, orders, order_lines;
