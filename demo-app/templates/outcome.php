<?php

/**
 * @var \SelectCache\QueryInfo $info
 */

declare(strict_types=1);

namespace Shop;

?>
            <td class="<?= $info->outcome->value ?>"><?= $info->outcome->value ?></td>
            <td><?= number_format($info->time * 1e6) ?> µs</td>
            <td><?= e($info->reason) ?></td>
            <td><?= e($info->server ?? '–') ?></td>
