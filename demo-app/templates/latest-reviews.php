<?php

/**
 * @var list<array<string, mixed>> $reviews
 */

declare(strict_types=1);

namespace Shop;

?>
<?php if ($reviews !== []) : ?>
<h2>Latest reviews</h2>
    <?php show('reviews', ['reviews' => $reviews]) ?>
<?php endif ?>
