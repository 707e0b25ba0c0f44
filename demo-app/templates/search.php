<?php

/**
 * @var Data\SearchText $text
 * @var ?string $advice
 * @var Pages\Paging $paging
 * @var list<array<string, mixed>> $products
 */

declare(strict_types=1);

namespace Shop;

?>
<h1>Search</h1>
<?php if ($advice !== null) : ?>
<p class="lead"><?= e($advice) ?></p>
<?php elseif ($products === []) : ?>
<p class="lead">Nothing matches “<?= e($text->typed) ?>”. Try <a href="/search?q=lamp">lamp</a>, or fewer words.</p>
<?php else : ?>
<p class="lead"><?= counted($paging->total, 'match', 'matches') ?> for “<?= e($text->typed) ?>”</p>
    <?php show('cards', ['products' => $products]) ?>
    <?php show('paging', ['paging' => $paging]) ?>
<?php endif ?>
