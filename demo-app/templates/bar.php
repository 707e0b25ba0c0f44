<?php

/**
 * @var Data\QueryLog $log
 * @var Http\Request $request
 */

declare(strict_types=1);

namespace Shop;

?>
<aside class="bar" aria-label="selectcache">
  <details>
    <summary>
      <b><?= number_format($request->elapsedMilliseconds(), 2) ?> ms</b>
      <span class="hit"><?= $log->hits() ?> of <?= $log->total() ?> cached</span>
      <span class="to-database"><?= $log->sentToDatabase() ?> to the database</span>
    </summary>
    <div class="log">
      <table>
        <thead><tr><th>Outcome</th><th>Time</th><th>Reason</th><th>Server</th><th>Query</th></tr></thead>
        <tbody>
<?php foreach ($log->statements as ['sql' => $sql, 'parameters' => $parameters, 'info' => $info]) : ?>
          <tr>
            <td class="<?= $info->outcome->value ?>"><?= $info->outcome->value ?></td>
            <td><?= number_format($info->time * 1e6) ?> µs</td>
            <td><?= e($info->reason) ?></td>
            <td><?= e($info->server ?? '–') ?></td>
            <td><code tabindex="0"><b><?= e(implode(', ', $parameters)) ?></b> <?= e($sql) ?></code></td>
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
    <a class="switch" role="switch" aria-checked="<?= $request->usesCache() ? 'true' : 'false' ?>"
      href="<?= e($request->link(['cache' => $request->usesCache() ? 'off' : 'on'])) ?>">Cache</a>
  </nav>
</aside>
