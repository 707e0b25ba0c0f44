<?php

require_once __DIR__ . '/../../harness/autoload.php';

if (Harness\Programs::fpm() === null) {
    exit('skip this PHP has no PHP-FPM');
}
