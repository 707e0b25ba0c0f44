--TEST--
make deb gives packages that enable the extension, carry the manual, confine the daemons, and serve a cached query
--SKIPIF--
<?php
getenv('SELECTCACHE_SLOW_TESTS') or exit('skip it compiles from scratch: use ./run test --slow');
?>
--FILE--
<?php
require __DIR__ . '/installed.inc';

echo shell($clone = freshClone(), <<<'SHELL'
    make deb >make.log 2>&1 || { cat make.log; false; }
    for package in php-selectcache selectcached selectcache-follow; do
        dpkg-deb --raw-extract build/deb/${package}_*.deb $package
        for page in README.md CHANGELOG.md docs; do
            diff -r $page $package/usr/share/doc/$package/$page
        done
    done
    grep -q 'php_invoke enmod' php-selectcache/DEBIAN/postinst
    grep -E '^(Depends|Recommends)' php-selectcache/DEBIAN/control
    head -n 1 php-selectcache/usr/bin/selectcache
    ls php-selectcache/usr/share/man/man1
    grep ^extension php-selectcache/etc/php/*/mods-available/selectcache.ini
    php-selectcache/usr/bin/selectcache --help | grep -o '^Usage: selectcache'
    for daemon in selectcached selectcache-follow; do
        ls $daemon/usr/share/man/man1
        systemd-analyze security --offline=true --threshold=20 $(find $daemon -name '*.service') >/dev/null
    done
    stat -c %a selectcache-follow/etc/default/selectcache-follow
    SHELL);
$extension = "$clone/php-selectcache" . PHP_EXTENSION_DIR . '/selectcache.so';
repeatQuery($extension, "$clone/selectcached/usr/bin/selectcached");
?>
--EXPECTF--
Depends: php%f-cli, %sphpapi-%s
Recommends: php-mysql
#!/usr/bin/php%f
selectcache.1.gz
extension=selectcache.so
Usage: selectcache
selectcached.1.gz
selectcache-follow.1.gz
600
[{"qty":5}], then 0 SELECTs
