<?php

require __DIR__ . '/../../../harness/autoload.php';

if (Harness\Programs::usesStockMemcached()) {
    exit('skip stock memcached keeps no log');
}
