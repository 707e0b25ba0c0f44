-- The demo shop's tables, for MariaDB and MySQL 8.4. Load this folder in name order into an empty schema.
-- Every query of the shop is served by an index, so the cache is measured against a database at its best.

CREATE TABLE departments (
    id INT NOT NULL PRIMARY KEY,
    name VARCHAR(40) NOT NULL,
    tagline VARCHAR(120) NOT NULL
) CHARSET = utf8mb4;

CREATE TABLE categories (
    id INT NOT NULL PRIMARY KEY,
    department_id INT NOT NULL,
    name VARCHAR(40) NOT NULL,
    picture VARCHAR(20) NOT NULL COMMENT 'A symbol in demo-app/public/pictures.svg',
    blurb VARCHAR(160) NOT NULL,
    FOREIGN KEY (department_id) REFERENCES departments (id)
) CHARSET = utf8mb4;

CREATE TABLE brands (
    id INT NOT NULL PRIMARY KEY,
    name VARCHAR(40) NOT NULL,
    city VARCHAR(40) NOT NULL,
    founded SMALLINT NOT NULL
) CHARSET = utf8mb4;

CREATE TABLE products (
    id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    category_id INT NOT NULL,
    brand_id INT NOT NULL,
    name VARCHAR(80) NOT NULL,
    colour VARCHAR(12) NOT NULL,
    price DECIMAL(7, 2) NOT NULL,
    stock INT NOT NULL,
    rating DECIMAL(2, 1) NOT NULL COMMENT 'The mean of its reviews, or 0 without any',
    review_count INT NOT NULL,
    KEY newest (category_id),
    KEY by_rating (category_id, rating, review_count),
    KEY by_price (category_id, price),
    KEY by_brand (category_id, brand_id),
    KEY of_brand (brand_id, rating, review_count),
    FULLTEXT KEY by_words (name),
    FOREIGN KEY (category_id) REFERENCES categories (id),
    FOREIGN KEY (brand_id) REFERENCES brands (id)
) CHARSET = utf8mb4;

CREATE TABLE reviews (
    id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    product_id INT NOT NULL,
    author VARCHAR(40) NOT NULL,
    stars TINYINT NOT NULL,
    body VARCHAR(200) NOT NULL,
    written_on DATE NOT NULL,
    KEY of_product (product_id),
    FOREIGN KEY (product_id) REFERENCES products (id)
) CHARSET = utf8mb4;

CREATE TABLE orders (
    id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    placed_at DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
) CHARSET = utf8mb4;

CREATE TABLE order_lines (
    order_id INT NOT NULL,
    line TINYINT NOT NULL,
    product_id INT NOT NULL,
    quantity INT NOT NULL,
    unit_price DECIMAL(7, 2) NOT NULL,
    PRIMARY KEY (order_id, line),
    KEY sales (product_id, quantity),
    FOREIGN KEY (order_id) REFERENCES orders (id),
    FOREIGN KEY (product_id) REFERENCES products (id)
) CHARSET = utf8mb4;
