<?php

/**
 * @var list<array<string, mixed>> $reviews
 */

declare(strict_types=1);

namespace Shop;

?>
<div class="reviews">
<?php foreach ($reviews as $review) : ?>
  <blockquote>
    <span role="img" aria-label="<?= $review['stars'] ?> of 5 stars"><?= str_repeat('★', $review['stars']) ?></span>
    <p><?= e($review['body']) ?></p>
    <small><?= e($review['author']) ?> · <?= e($review['written_on']) ?></small>
  </blockquote>
<?php endforeach ?>
</div>
