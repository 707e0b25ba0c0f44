<?php

/**
 * @var Pages\Paging $paging
 */

declare(strict_types=1);

namespace Shop;

?>
<nav class="paging" aria-label="Pages">
<?php if ($paging->page > 1) : ?>
  <a rel="prev" href="<?= e($paging->link($paging->page - 1)) ?>">Previous</a>
<?php endif ?>
  <span>Page <?= $paging->page ?> of <?= $paging->lastPage ?></span>
<?php if ($paging->page < $paging->lastPage) : ?>
  <a rel="next" href="<?= e($paging->link($paging->page + 1)) ?>">Next</a>
<?php endif ?>
</nav>
