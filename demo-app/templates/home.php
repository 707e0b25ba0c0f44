<?php

/**
 * @var list<array<string, mixed>> $departments
 * @var array<int, array{categories: list<mixed>, products: list<mixed>}> $shelves
 * @var list<array<string, mixed>> $bestSellers
 * @var list<array<string, mixed>> $newest
 * @var list<array<string, mixed>> $reviews
 * @var list<array<string, mixed>> $brands
 */

declare(strict_types=1);

namespace Shop;

?>
<section class="hero">
  <div>
    <h1>Good things for every day</h1>
    <p>An invented shop that shows selectcache at work. Try this:</p>
    <ol>
      <li><a href="/">Reload</a>, and open the bar below to see each query.</li>
      <li>Set its switch to <a href="/?switch=off">Off</a> or <a href="/?switch=pages">Pages</a>, and reload.</li>
      <li><a href="/prices">Change a price</a>: the next page has it.</li>
      <li><a href="/compare">Compare</a> the times side by side.</li>
    </ol>
  </div>
  <svg viewBox="0 0 300 130" aria-hidden="true">
    <use class="ochre" href="/pictures.svg#lamp" x="-4" y="-6" width="140" height="140"/>
    <use class="clay" href="/pictures.svg#kettle" x="95" y="18" width="112" height="112"/>
    <use class="rose" href="/pictures.svg#planter" x="182" y="11" width="120" height="120"/>
  </svg>
</section>
<h2>Best sellers this week</h2>
<?php show('cards', ['products' => $bestSellers]) ?>
<?php foreach ($departments as $department) : ?>
<header class="shelf" id="department-<?= $department['id'] ?>">
<h2><?= e($department['name']) ?> <small><?= e($department['tagline']) ?></small></h2>
<nav class="chips">
    <?php foreach ($shelves[$department['id']]['categories'] ?? [] as $category) : ?>
<a href="/category/<?= $category['id'] ?>"><?= e($category['name']) ?></a>
    <?php endforeach ?>
</nav>
</header>
    <?php show('cards', ['products' => $shelves[$department['id']]['products'] ?? []]) ?>
<?php endforeach ?>
<h2>Just arrived</h2>
<?php show('cards', ['products' => $newest]) ?>
<h2>What customers say</h2>
<?php show('reviews', ['reviews' => $reviews]) ?>
<p class="makers"><?= e(implode(' · ', array_column($brands, 'name'))) ?></p>
