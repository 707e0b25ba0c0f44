<?php

/** A page of six reads from the three tables of one tenant's schema. */

declare(strict_types=1);

$dsn = getenv('DB_DSN') . ';dbname=tenant' . (int) $_GET['tenant'];
$pdo = new PDO($dsn, getenv('DB_USERNAME'), getenv('DB_PASSWORD'));
foreach (['settings', 'members', 'posts'] as $table) {
    foreach ([1, 2] as $id) {
        echo $pdo->query("SELECT name FROM $table WHERE id = $id")->fetchColumn(), "\n";
    }
}
