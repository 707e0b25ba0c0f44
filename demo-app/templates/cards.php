<?php

/**
 * @var list<array<string, mixed>> $products
 */

declare(strict_types=1);

namespace Shop;

?>
<div class="cards">
<?php foreach ($products as $product) : ?>
<a href="/product/<?= $product['id'] ?>">
<svg class="art <?= e($product['colour']) ?>"><use href="/pictures.svg#<?= e($product['picture']) ?>"/></svg>
<small><?= e($product['brand']) ?></small><h3><?= e($product['name']) ?></h3><b>$<?= $product['price'] ?></b>
<i><?= $product['review_count'] > 0 ? "{$product['rating']} ({$product['review_count']})" : '' ?></i></a>
<?php endforeach ?>
</div>
