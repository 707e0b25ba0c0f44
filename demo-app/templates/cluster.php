<?php

/**
 * @var \SelectCache\Tool\Statistics $statistics
 * @var array<string, int|float> $stats
 * @var list<Cluster\ServerStatus> $statuses
 * @var list<Cluster\Reshuffle> $reshuffles
 * @var ?int $leaving counted from 1; null if a server joins
 */

declare(strict_types=1);

namespace Shop;

?>
<h1>Cache cluster</h1>
<?php show('statistics', ['statistics' => $statistics]) ?>
<header class="shelf"><h2>On this host</h2></header>
<p class="lead">Most hits come from here. A cache server is then only asked what has changed.</p>
<?php show('tiers', ['stats' => $stats]) ?>
<header class="shelf"><h2>The servers</h2></header>
<p class="lead">They share results among hosts. Stop any one of them, and the shop stays up and fresh.</p>
<div class="panels">
<?php foreach ($statuses as $number => $status) {
    show('server', ['number' => $number, 'status' => $status]);
} ?>
</div>
<header class="shelf" id="ring">
  <h2>Which keys move if…</h2>
  <nav class="chips">
    <a href="/cluster#ring" aria-current="<?= $leaving === null ? 'page' : 'false' ?>">a server joins</a>
<?php foreach (count($statuses) > 1 ? range(1, count($statuses)) : [] as $number) : ?>
    <a href="/cluster?leaves=<?= $number ?>#ring"
      aria-current="<?= $leaving === $number ? 'page' : 'false' ?>">server <?= $number ?> leaves</a>
<?php endforeach ?>
  </nav>
</header>
<div class="panels">
<?php foreach ($reshuffles as $reshuffle) {
    show('ring', ['reshuffle' => $reshuffle]);
} ?>
</div>
<p class="legend">
<?php foreach (array_keys($statuses) as $number) : ?>
  <span class="server-<?= $number % 6 ?>">Server <?= $number + 1 ?></span>
<?php endforeach ?>
<?php if ($leaving === null) : ?>
  <span class="server-<?= count($statuses) % 6 ?>">The new server</span>
<?php endif ?>
</p>
<p class="lead">
  Each spoke is a key. The inner ring shows its server today; a spoke in the outer ring shows where it would move,
  which costs one miss. The shares come from <?= number_format(Cluster\Reshuffle::KEYS) ?> keys, placed by the
  extension itself.
</p>
