<?php

/** @var \SelectCache\Tool\Statistics $statistics */

declare(strict_types=1);

namespace Shop;

use SelectCache\Tool\Statistics;
use SelectCache\Tool\Text;

$all = $statistics->all;
$reads = $statistics->costliestReads(5);
$writes = $statistics->costliestWrites(5);

?>
<p class="lead">
  The <?= $statistics->span() ?> of all PHP workers, as <code>selectcache top</code> shows it. Reload for the latest.
</p>
<div class="statistics">
<section class="panel">
  <h2>
    Hit ratio
    <small>
      <?= Text::share($all->counts['hits'], $all->reads()) ?> of <?= counted((int) $all->reads(), 'read') ?>,
      which saved the database <?= Text::duration($all->counts['saved_time']) ?>
    </small>
  </h2>
  <ol class="history">
<?php foreach ($statistics->periods as $number => $period) : ?>
    <?php $height = round(100 * $period->counts['hits'] / max(1, $period->reads())) ?>
    <?php $age = Statistics::SECONDS - ($number + 1) * Statistics::PERIOD ?>
    <li title="<?= counted((int) $period->reads(), 'read') ?>">
      <b><?= Text::share($period->counts['hits'], $period->reads()) ?></b>
      <svg viewBox="0 0 1 100" preserveAspectRatio="none" aria-hidden="true">
        <rect y="<?= 100 - $height ?>" width="1" height="<?= $height ?>"/>
      </svg>
      <?= $age === 0 ? 'now' : "−$age s" ?>
    </li>
<?php endforeach ?>
  </ol>
</section>
<section class="panel" id="reads">
  <h2>Costliest reads <small>by their time on the database</small></h2>
<?php if ($reads === []) : ?>
  <p>No read has reached the database.</p>
<?php else : ?>
  <table class="shapes">
    <tr><th>Time</th><th>Reads</th><th>Hits</th><th>Statement, and why it missed</th></tr>
    <?php foreach ($reads as $shape) : ?>
    <tr>
      <td><?= Text::duration($shape->counts['database_time']) ?></td>
      <td><?= number_format($shape->reads()) ?></td>
      <td><?= Text::share($shape->counts['hits'], $shape->reads()) ?></td>
      <td>
        <code><?= e(Text::fit($shape->text, 220)) ?></code><small><?= e(Text::plain($shape->mainReason())) ?></small>
      </td>
    </tr>
    <?php endforeach ?>
  </table>
<?php endif ?>
</section>
<section class="panel" id="writes">
  <h2>Costliest writes <small>by the misses that they caused</small></h2>
<?php if ($writes === []) : ?>
  <p>No write has caused a miss. Buy something, and look at its page again.</p>
<?php else : ?>
  <table class="shapes">
    <tr><th>Misses</th><th>Writes</th><th>Statement, and what it invalidated</th></tr>
    <?php foreach ($writes as $shape) : ?>
    <tr>
      <td><?= number_format(array_sum($shape->victims)) ?></td>
      <td><?= $shape->counts['writes'] > 0 ? number_format($shape->counts['writes']) : '-' ?></td>
      <td>
        <code><?= e(Text::fit($shape->text, 220)) ?></code>
        <?php foreach ($shape->mainVictims() as $read => $count) : ?>
        <small><?= number_format($count) ?> × <?= e(Text::fit((string) $read, 120)) ?></small>
        <?php endforeach ?>
      </td>
    </tr>
    <?php endforeach ?>
  </table>
<?php endif ?>
</section>
</div>
