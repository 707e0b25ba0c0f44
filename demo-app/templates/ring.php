<?php

/**
 * @var Cluster\Reshuffle $reshuffle
 */

declare(strict_types=1);

namespace Shop;

?>
<?php $percent = round($reshuffle->movedShare * 100) ?>
<section class="panel">
  <h2><?= $reshuffle->distribution->name ?></h2>
  <svg class="ring" viewBox="-110 -110 220 220" role="img" aria-label="<?= $percent ?>% of keys move">
    <circle r="96"/>
<?php foreach ($reshuffle->drawn as $index => ['before' => $before, 'after' => $after]) : ?>
    <g transform="rotate(<?= $index * 360 / count($reshuffle->drawn) ?>)">
      <path class="server-<?= $before % 6 ?>" d="M0-64v-18"/>
      <?= $after === $before ? '' : '<path class="server-' . $after % 6 . '" d="M0-86v-20"/>' ?>
    </g>
<?php endforeach ?>
    <text class="share" y="6"><?= $percent ?>%</text>
    <text y="22">of keys move</text>
  </svg>
</section>
