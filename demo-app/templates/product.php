<?php

/**
 * @var Http\Request $request
 * @var array<string, mixed> $product
 * @var int $sold
 * @var string $reviews HTML
 * @var string $fromBrand HTML
 * @var ?array<string, mixed> $order
 * @var string $token
 * @var ?string $error
 */

declare(strict_types=1);

namespace Shop;

?>
<p class="crumbs">
  <a href="/">Home</a> / <a href="/category/<?= $product['category_id'] ?>"><?= e($product['category']) ?></a>
</p>
<?php if ($error !== null) : ?>
<p class="notice error" role="alert"><?= e($error) ?></p>
<?php elseif ($order !== null) : ?>
<p class="notice" role="status">
  Thank you. Order <?= $order['order_id'] ?> is placed: <?= counted($order['quantity'], 'item') ?> for
  $<?= $order['total'] ?>. The stock below already shows it.
</p>
<?php elseif ($request->text('saved') === 'price') : ?>
<p class="notice" role="status">The price is saved, and every page shows it from now on.</p>
<?php endif ?>
<article class="product">
  <svg class="art <?= e($product['colour']) ?>"><use href="/pictures.svg#<?= e($product['picture']) ?>"/></svg>
  <div>
    <small><?= e($product['brand']) ?></small>
    <h1><?= e($product['name']) ?></h1>
    <p class="lead">
      <?= $product['review_count'] > 0 ? "★ {$product['rating']} ·" : '' ?>
      <?= counted($product['review_count'], 'review') ?> · <span id="sold"><?= number_format($sold) ?></span> sold
    </p>
    <p class="price">
      <b id="price">$<?= $product['price'] ?></b> <a href="/prices?product=<?= $product['id'] ?>">Edit price</a>
    </p>
    <p>
      <?= e($product['blurb']) ?> Made in <?= e($product['city']) ?> by <?= e($product['brand']) ?>, a workshop
      founded in <?= $product['founded'] ?>.
    </p>
<?php if ($product['stock'] > 0) : ?>
    <form method="post" action="/product/<?= $product['id'] ?>">
      <input type="hidden" name="token" value="<?= e($token) ?>">
      <input type="number" name="quantity" value="1" min="1" max="<?= $product['stock'] ?>" aria-label="Quantity">
      <button>Place order</button>
    </form>
    <p class="stock"><span id="stock"><?= $product['stock'] ?></span> in stock</p>
<?php else : ?>
    <p class="notice error">Sold out</p>
<?php endif ?>
  </div>
</article>
<?= $reviews ?>
<h2>More from <?= e($product['brand']) ?></h2>
<?= $fromBrand ?>
