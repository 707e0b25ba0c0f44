--TEST--
configure names a library that is missing, and its Debian package
--FILE--
<?php
require __DIR__ . '/installed.inc';

use Harness\{Programs, Scratch};

echo shell(Scratch::folder(), 'cp ' . escapeshellarg(Programs::root() . '/ext/config.m4') . <<<'SHELL'
     .
    phpize >/dev/null 2>&1
    cp "$(pkg-config --variable=pcfiledir libxxhash)/libxxhash.pc" .
    PKG_CONFIG_LIBDIR=. ./configure 2>&1 | tail -n 1
    SHELL);
?>
--EXPECT--
configure: error: selectcache needs liblz4 (on Debian: apt install liblz4-dev)
