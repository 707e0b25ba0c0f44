<?php

/** A page that reads one value, and tells where it came from. */

declare(strict_types=1);

$db = new SelectCache\Database(...$_POST['login']);
foreach ($_POST['first'] ?? [] as $sql) {
    str_starts_with($sql, 'SELECT') ? $db->query($sql) : $db->execute($sql);
}
$waits = SelectCache\stats()['waits'];
$value = $db->queryValue($_POST['sql']);
echo json_encode([
    'value' => $value,
    'outcome' => SelectCache\lastQuery()->outcome,
    'reason' => SelectCache\lastQuery()->reason,
    'waits' => SelectCache\stats()['waits'] - $waits,
    'worker' => getmypid(),
]);
