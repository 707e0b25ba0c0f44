<?php

declare(strict_types=1);

namespace Harness;

/**
 * The programs of the last release, for the tests of the upgrade from it. `./run test` builds them, and
 * names their folder in SELECTCACHE_RELEASE.
 */
final class Release
{
    /** For a test's SKIPIF section. */
    public static function skipUnlessBuilt(): void
    {
        if (!self::isBuilt()) {
            exit('skip the last release is not built, since git does not have its commit');
        }
    }

    public static function isBuilt(): bool
    {
        return getenv('SELECTCACHE_RELEASE') && is_file(self::extension());
    }

    /** For PhpProcess::start() and WebServer::start(). */
    public static function extension(): string
    {
        return getenv('SELECTCACHE_RELEASE') . '/selectcache.so';
    }

    /** For CacheServer::start() and CacheServer::cluster(). */
    public static function cacheServer(): string
    {
        return getenv('SELECTCACHE_RELEASE') . '/selectcached';
    }
}
