<?php

/**
 * @var list<array<string, mixed>> $products
 * @var string $token
 * @var ?string $error
 * @var ?string $typed
 */

declare(strict_types=1);

namespace Shop;

?>
<h1>Price editor</h1>
<p class="lead">
  Saving runs one plain <code>UPDATE</code>. The shop has no code that clears a cache, and the next page has the new
  price.
</p>
<?php if ($error !== null) : ?>
<p class="notice error" role="alert"><?= e($error) ?></p>
<?php endif ?>
<div class="editor">
<?php foreach ($products as $product) : ?>
  <form method="post" action="/prices">
    <svg class="art <?= e($product['colour']) ?>"><use href="/pictures.svg#<?= e($product['picture']) ?>"/></svg>
    <a href="/product/<?= $product['id'] ?>">
      <?= e($product['name']) ?> <small><?= e($product['brand']) ?> · no. <?= $product['id'] ?></small>
    </a>
    <input type="hidden" name="token" value="<?= e($token) ?>">
    <input type="hidden" name="product" value="<?= $product['id'] ?>">
    <input name="price" value="<?= e($typed ?? $product['price']) ?>" inputmode="decimal" required
      aria-label="Price of <?= e($product['name']) ?>">
    <button>Save</button>
  </form>
<?php endforeach ?>
  <form action="/prices">
    <label for="number">Another product, by its number</label>
    <input id="number" name="product" inputmode="numeric" required>
    <button>Find</button>
  </form>
</div>
