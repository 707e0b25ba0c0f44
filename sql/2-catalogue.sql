-- Invents the catalogue: 100,000 products, or as many as `SET @products = ...` asks for, and their reviews.
-- CRC32(MD5(...)) of a row's number stands in for chance, so every load gives the same shop.

SET NAMES utf8mb4;
SET @products = COALESCE(@products, 100000);
SET foreign_key_checks = 0, unique_checks = 0;

INSERT INTO departments VALUES
    (1, 'Kitchen', 'Tools that earn their place on the counter'),
    (2, 'Living', 'For the rooms where the day ends'),
    (3, 'Workspace', 'A calmer desk, a clearer head'),
    (4, 'Audio & Tech', 'Well made, and made to be mended'),
    (5, 'Outdoors', 'Pack light, stay out longer'),
    (6, 'Wardrobe', 'Fewer things, worn more often');

CREATE TEMPORARY TABLE ranges (
    id INT PRIMARY KEY, name VARCHAR(40), picture VARCHAR(20), base_price INT, kinds VARCHAR(80), blurb VARCHAR(160)
) CHARSET = utf8mb4;
INSERT INTO ranges VALUES
    (1, 'Kettles', 'kettle', 45, 'Stovetop Kettle,Tea Kettle,Whistling Kettle', 'Quick to boil, with a spout that never drips.'),
    (2, 'Mugs', 'mug', 12, 'Stoneware Mug,Coffee Mug,Enamel Mug', 'Thick walls keep the first cup warm to the last sip.'),
    (3, 'Cookware', 'pot', 70, 'Casserole,Stock Pot,Dutch Oven', 'Even heat, from the hob to the oven to the table.'),
    (4, 'Coffee makers', 'moka', 35, 'Moka Pot,Coffee Maker,Espresso Pot', 'Strong coffee with no paper and no pods.'),
    (5, 'Armchairs', 'chair', 320, 'Armchair,Lounge Chair,Reading Chair', 'A solid frame, deep cushions and a washable cover.'),
    (6, 'Lamps', 'lamp', 60, 'Table Lamp,Bedside Lamp,Linen Lamp', 'Warm, dimmable light that is kind to the eyes.'),
    (7, 'Vases', 'vase', 25, 'Ceramic Vase,Stem Vase,Glazed Vase', 'Thrown and glazed in small batches; no two alike.'),
    (8, 'Planters', 'planter', 20, 'Planter,Plant Pot,Herb Pot', 'Drains well and forgives a missed watering.'),
    (9, 'Notebooks', 'notebook', 10, 'Dotted Notebook,Journal,Sketchbook', 'Lies flat, and takes ink without bleeding.'),
    (10, 'Pens', 'pen', 28, 'Fountain Pen,Ink Pen,Calligraphy Pen', 'Balanced, refillable and smooth from the first line.'),
    (11, 'Clocks', 'clock', 30, 'Desk Clock,Alarm Clock,Quartz Clock', 'A silent movement behind a face you can read at a glance.'),
    (12, 'Keyboards', 'keyboard', 85, 'Keyboard,Compact Keyboard,Wireless Keyboard', 'Quiet switches that you can swap yourself.'),
    (13, 'Headphones', 'headphones', 110, 'Headphones,Studio Headphones,Travel Headphones', 'Honest sound and pads that last all day.'),
    (14, 'Speakers', 'speaker', 95, 'Bookshelf Speaker,Studio Monitor,Wireless Speaker', 'Fills a room without taking it over.'),
    (15, 'Cameras', 'camera', 240, 'Compact Camera,Film Camera,Rangefinder', 'Real dials, a bright lens and nothing in the way.'),
    (16, 'Radios', 'radio', 55, 'Portable Radio,Kitchen Radio,Digital Radio', 'One knob for the station, one for the volume.'),
    (17, 'Tents', 'tent', 180, 'Ridge Tent,Trail Tent,Camping Tent', 'Up in five minutes and dry through the night.'),
    (18, 'Backpacks', 'backpack', 65, 'Daypack,Hiking Backpack,Canvas Backpack', 'Carries a weekend and still fits under the seat.'),
    (19, 'Bottles', 'bottle', 20, 'Steel Bottle,Vacuum Flask,Water Bottle', 'Cold for a day, hot for twelve hours.'),
    (20, 'Lanterns', 'lantern', 32, 'Storm Lantern,Camp Lantern,Solar Lantern', 'A steady glow in any weather.'),
    (21, 'Shirts', 'shirt', 26, 'Cotton Tee,Merino Tee,Pocket Shirt', 'Cut generously, and softer with every wash.'),
    (22, 'Boots', 'boot', 120, 'Chelsea Boots,Work Boots,Rain Boots', 'Stitched soles that a cobbler can replace.'),
    (23, 'Hats', 'hat', 22, 'Wool Beanie,Bobble Hat,Ribbed Beanie', 'Knitted close, and never itchy.'),
    (24, 'Watches', 'watch', 140, 'Field Watch,Automatic Watch,Dress Watch', 'Sapphire glass over a movement that keeps its word.');
INSERT INTO categories SELECT id, (id + 3) DIV 4, name, picture, blurb FROM ranges;

INSERT INTO brands VALUES
    (1, 'Ash & Ember', 'Sheffield', 1962), (2, 'Brightwater', 'Halifax', 1988), (3, 'Casa Lume', 'Porto', 2004),
    (4, 'Dunmore Works', 'Galway', 1931), (5, 'Fjällby', 'Umeå', 1974), (6, 'Hollis Supply', 'Portland', 2011),
    (7, 'Kinomoto', 'Kanazawa', 1949), (8, 'Maison Orme', 'Nantes', 1957), (9, 'Northfold', 'Bergen', 1996),
    (10, 'O''Dell & Sons', 'Cork', 1908), (11, 'Studio Vela', 'Trieste', 2015), (12, 'Werkhof', 'Basel', 1983);

-- The numbers from 1, as many as there are reviews, each with two draws of 32 bits.
CREATE TEMPORARY TABLE numbers (n INT PRIMARY KEY, draw BIGINT, other_draw BIGINT);
INSERT INTO numbers
    WITH RECURSIVE counter (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter WHERE n < 999)
    SELECT n, CRC32(MD5(n)), CRC32(MD5(-n))
    FROM (
        SELECT high.n * 1000 + low.n + 1 AS n FROM counter high CROSS JOIN counter low
        WHERE high.n <= @products DIV 500
    ) counted
    WHERE n <= 2 * @products ORDER BY n;

-- Squaring an even draw makes low ids popular: a few products get many reviews, and many get few.
INSERT INTO reviews
    SELECT
        n,
        1 + FLOOR(@products * POW(other_draw / 4294967296, 2)),
        CONCAT(
            ELT(1 + draw % 16, 'Amara', 'Ben', 'Chloé', 'Dev', 'Elin', 'Farid', 'Grace', 'Hiro', 'Inês', 'Jonas',
                'Kofi', 'Lucía', 'Mei', 'Noor', 'Oskar', 'Priya'),
            ' ', SUBSTRING('ABCDFGHKLMNPRSTW', 1 + draw DIV 16 % 16, 1), '.'),
        ELT(1 + draw DIV 256 % 10, 5, 5, 5, 5, 5, 4, 4, 4, 3, 2),
        ELT(1 + draw DIV 256 % 10,
            'Even better than in the picture. I use it every day.',
            'Bought one as a gift, then came back for my own.',
            'Beautifully made. You can tell that it will last.',
            'A year on, it still looks new.',
            'Exactly what I hoped for, and it came in two days.',
            'Very good. The colour is a shade darker than I expected.',
            'Solid and simple. I would buy it again.',
            'Does its job well, though it is not cheap.',
            'Fine, but smaller than I had imagined.',
            'Not for me. The return was painless, at least.'),
        DATE '2024-01-01' + INTERVAL (n * 365 DIV @products) DAY
    FROM numbers ORDER BY n;

INSERT INTO products
    SELECT
        n,
        ranges.id,
        1 + draw % 12,
        CONCAT(
            ELT(1 + draw DIV 12 % 40, 'Alder', 'Arden', 'Aspen', 'Basalt', 'Birch', 'Bramble', 'Cairn', 'Cedar', 'Cove',
                'Dune', 'Elm', 'Fable', 'Fern', 'Fjord', 'Flint', 'Glen', 'Harbour', 'Haven', 'Heath', 'Isla',
                'Juniper', 'Lark', 'Linden', 'Marlow', 'Meadow', 'Mira', 'Nook', 'Onyx', 'Orchard', 'Pebble', 'Quill',
                'Rowan', 'Sorrel', 'Strand', 'Tarn', 'Thistle', 'Vale', 'Willow', 'Wren', 'Yarrow'),
            ' ', SUBSTRING_INDEX(SUBSTRING_INDEX(kinds, ',', 1 + draw DIV 480 % 3), ',', -1), ', ', colour),
        LOWER(colour),
        ROUND(base_price * (0.6 + draw DIV 1440 % 140 / 100)) - ELT(1 + draw DIV 201600 % 3, 0, 0.05, 0.5),
        IF(draw DIV 604800 % 50 = 0, 0, 20 + draw DIV 604800 % 180),
        COALESCE(rating, 0),
        COALESCE(review_count, 0)
    FROM (
        SELECT n, draw,
            ELT(1 + other_draw % 8, 'Sage', 'Clay', 'Ochre', 'Navy', 'Rose', 'Teal', 'Slate', 'Plum') AS colour
        FROM numbers WHERE n <= @products
    ) draws
    JOIN ranges ON ranges.id = 1 + (n - 1) * 7 % 24
    LEFT JOIN (
        SELECT product_id, ROUND(AVG(stars), 1) AS rating, COUNT(*) AS review_count FROM reviews GROUP BY product_id
    ) ratings ON product_id = n
    ORDER BY n;

DROP TEMPORARY TABLE ranges, numbers;
SET foreign_key_checks = 1, unique_checks = 1;
