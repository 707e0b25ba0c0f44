<?php

require __DIR__ . '/../support/harness.inc';

if (Harness\Programs::fpm() === null) {
    exit('skip this PHP has no PHP-FPM');
}
