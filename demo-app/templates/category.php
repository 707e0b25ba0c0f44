<?php

/**
 * @var Http\Request $request
 * @var array<string, mixed> $category
 * @var list<array<string, mixed>> $siblings
 * @var list<array<string, mixed>> $brands
 * @var ?int $brandId
 * @var array{lowest: ?string, highest: ?string} $prices
 * @var string $bestSellers HTML
 * @var string $products HTML
 * @var Data\Sort $sort
 * @var Pages\Paging $paging
 */

declare(strict_types=1);

namespace Shop;

?>
<p class="crumbs">
  <a href="/">Home</a> / <a href="/#department-<?= $category['department_id'] ?>"><?= e($category['department']) ?></a>
</p>
<h1><?= e($category['name']) ?></h1>
<p class="lead"><?= e($category['blurb']) ?> From $<?= $prices['lowest'] ?> to $<?= $prices['highest'] ?>.</p>
<div class="listing">
  <nav class="filters" aria-label="Filters">
    <h4><?= e($category['department']) ?></h4>
    <div>
<?php foreach ($siblings as $sibling) : ?>
      <a href="/category/<?= $sibling['id'] ?>"
        aria-current="<?= $sibling['id'] === $category['id'] ? 'page' : 'false' ?>"><?= e($sibling['name']) ?></a>
<?php endforeach ?>
    </div>
    <h4>Maker</h4>
    <div>
      <a href="?sort=<?= $sort->value ?>" aria-current="<?= $brandId === null ? 'page' : 'false' ?>">All</a>
<?php foreach ($brands as $brand) : ?>
      <a href="?sort=<?= $sort->value ?>&amp;brand=<?= $brand['id'] ?>"
        aria-current="<?= $brand['id'] === $brandId ? 'page' : 'false' ?>"><?= e($brand['name']) ?>
        <small><?= $brand['products'] ?></small></a>
<?php endforeach ?>
    </div>
  </nav>
  <section>
    <header class="shelf">
      <span><?= counted($paging->total, 'product') ?></span>
      <nav class="chips" aria-label="Order">
<?php foreach (Data\Sort::cases() as $choice) : ?>
        <a href="<?= e($request->link(['sort' => $choice->value, 'page' => null])) ?>"
          aria-current="<?= $choice === $sort ? 'page' : 'false' ?>"><?= $choice->label() ?></a>
<?php endforeach ?>
      </nav>
    </header>
    <?= $products ?>
    <?php show('paging', ['paging' => $paging]) ?>
  </section>
</div>
<h2>Best sellers this week</h2>
<?= $bestSellers ?>
