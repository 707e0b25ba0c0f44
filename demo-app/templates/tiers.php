<?php

/** @var array<string, int|float> $stats from SelectCache\stats() */

declare(strict_types=1);

namespace Shop;

$localSize = ini_parse_quantity(ini_get('selectcache.local_size'));

?>
<div class="panels">
  <section class="panel tier" id="host-tier">
    <h2>Host tier <small>shared by all workers</small></h2>
    <p><b><?= byteSize($stats['host_bytes']) ?></b> of <?= byteSize($stats['host_size']) ?></p>
    <progress value="<?= $stats['host_bytes'] ?>" max="<?= $stats['host_size'] ?>"></progress>
    <p>Results, fragments and pages. Outdated ones count until the tier is full and overwrites the oldest.</p>
  </section>
  <section class="panel tier" id="local-tier">
    <h2>Local tier <small>of the worker that built this page</small></h2>
    <p><b><?= byteSize($stats['local_bytes']) ?></b> of <?= byteSize($localSize) ?></p>
    <progress value="<?= $stats['local_bytes'] ?>" max="<?= $localSize ?>"></progress>
    <p><?= counted($stats['local_entries'], 'entry', 'entries') ?>, ready for PHP to use.</p>
  </section>
</div>
