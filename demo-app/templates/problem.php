<?php

/**
 * @var string $title
 * @var string $advice
 */

declare(strict_types=1);

namespace Shop;

?>
<section class="problem">
  <svg class="art ochre"><use href="/pictures.svg#lantern"/></svg>
  <h1><?= e($title) ?></h1>
  <p class="lead"><?= e($advice) ?></p>
  <a class="button" href="/">Back to the shop</a>
</section>
