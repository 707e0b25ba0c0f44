<?php

/**
 * @var Data\QueryLog $log
 * @var Http\Request $request
 */

declare(strict_types=1);

namespace Shop;

$storesPages = $request->cacheMode() === Http\CacheMode::Pages;

?>
<aside class="bar" aria-label="selectcache">
  <details>
    <summary>
      <b><?= $storesPages ? 'Built in ' : '' ?><?= number_format($request->elapsedMilliseconds(), 2) ?> ms</b>
      <span class="hit"><?= $log->hits() ?> of <?= $log->total() ?> cached</span>
<?php if ($log->fragments !== []) : ?>
      <span class="hit fragments">
        <?= $log->fragmentHits() ?> of <?= counted(count($log->fragments), 'fragment') ?> kept
      </span>
<?php endif ?>
      <span><?= $log->sentToDatabase() ?> to the database</span>
    </summary>
    <div class="log">
      <table>
        <thead><tr><th>Outcome</th><th>Time</th><th>Reason</th><th>Server</th><th>Query or fragment</th></tr></thead>
        <tbody>
<?php foreach ($log->statements as ['sql' => $sql, 'parameters' => $parameters, 'info' => $info]) : ?>
          <tr>
    <?php show('outcome', ['info' => $info]) ?>
            <td><code tabindex="0"><b><?= e(implode(', ', $parameters)) ?></b> <?= e($sql) ?></code></td>
          </tr>
<?php endforeach ?>
<?php foreach ($log->fragments as $name => $info) : ?>
          <tr>
    <?php show('outcome', ['info' => $info]) ?>
            <td><code tabindex="0"><b>HTML</b> <?= e($name) ?>, from <?= e(implode(', ', $info->tables)) ?></code></td>
          </tr>
<?php endforeach ?>
        </tbody>
      </table>
    </div>
  </details>
  <nav aria-label="Demo">
    <a href="/compare">Compare</a>
    <a href="/cluster">Cluster</a>
    <a href="/prices">Prices</a>
    <span class="switch" role="group" aria-label="What is cached">
<?php foreach (Http\CacheMode::cases() as $mode) : ?>
      <a href="<?= e($request->link(['switch' => $mode->value])) ?>"
        aria-current="<?= $mode === $request->cacheMode() ? 'true' : 'false' ?>"><?= $mode->name ?></a>
<?php endforeach ?>
    </span>
  </nav>
</aside>
<?php if ($storesPages) : ?>
<script type="module" src="/bar.js"></script>
<?php endif ?>
