<?php

/**
 * @var int $number counted from 0
 * @var Cluster\ServerStatus $status
 */

declare(strict_types=1);

namespace Shop;

?>
<?php $classes = $status->slabClasses() ?>
<section class="panel server server-<?= $number % 6 ?>">
  <h2>
    Server <?= $number + 1 ?> <small><?= e($status->server->address) ?></small>
    <?= $status->failure === null ? '<b class="up">up</b>' : '<b class="down">down</b>' ?>
  </h2>
<?php if ($status->failure !== null) : ?>
  <p><?= e($status->failure) ?>. Its share of the queries goes to the database until it is back.</p>
<?php else : ?>
  <dl>
    <div><dt>Items</dt><dd><?= number_format($status->number('curr_items')) ?></dd></div>
    <div><dt>Connections</dt><dd><?= number_format($status->number('curr_connections')) ?></dd></div>
    <div><dt>Evictions</dt><dd><?= number_format($status->number('evictions')) ?></dd></div>
  </dl>
  <h4>
    Memory by slab class
    <small><?= byteSize($status->number('bytes')) ?> of <?= byteSize($status->number('limit_maxbytes')) ?></small>
  </h4>
  <table class="slabs">
    <?php foreach ($classes as $class) : ?>
    <tr title="<?= counted($class['items'], 'item') ?> in <?= counted($class['pages'], 'page') ?>">
      <th><?= byteSize($class['chunkSize']) ?></th>
      <td><progress value="<?= $class['bytes'] ?>" max="<?= max(array_column($classes, 'bytes')) ?>"></progress></td>
      <td><?= byteSize($class['bytes']) ?></td>
    </tr>
    <?php endforeach ?>
  </table>
<?php endif ?>
</section>
