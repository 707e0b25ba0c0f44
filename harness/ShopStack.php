<?php

declare(strict_types=1);

namespace Harness;

/** What the demo shop runs on: a database filled from sql/, three cache servers and perhaps the follower. */
final class ShopStack
{
    /**
     * @param list<CacheServer> $servers
     * @param array<string, string> $environment the shop's own account, as the shop reads it
     */
    private function __construct(
        public readonly Schema $schema,
        public readonly array $servers,
        public readonly ?Follower $follower,
        public readonly array $environment,
    ) {
    }

    /**
     * @param ?callable(string): void $progress told of each step before it starts
     * @param ?DatabaseServer $database by default a private one
     */
    public static function start(
        int $products = 100_000,
        bool $follower = false,
        ?callable $progress = null,
        ?DatabaseServer $database = null,
    ): self {
        $progress ??= static fn (string $step) => null;
        $progress('Starting the database');
        $database ??= self::startDatabase($follower);
        $progress('Generating ' . number_format($products) . ' products and their orders');
        $schema = self::createSchema($database, $products);
        $password = bin2hex(random_bytes(12));
        $database->sql('CREATE USER shop IDENTIFIED BY ?', [$password]);
        $database->sql('GRANT SELECT, INSERT, UPDATE, TRIGGER, SHOW VIEW ON shop.* TO shop');
        $progress('Starting three cache servers');
        $servers = array_map(static fn () => CacheServer::start(), range(1, 3));
        $environment = ['SHOP_DSN' => $schema->dsn, 'SHOP_USER' => 'shop', 'SHOP_PASSWORD' => $password];

        return new self($schema, $servers, $follower ? Follower::start($database, $servers) : null, $environment);
    }

    /**
     * A database with room for the whole shop in memory.
     *
     * @param list<string> $options
     */
    public static function startDatabase(bool $binlog = false, array $options = []): DatabaseServer
    {
        $redoLog = DatabaseFiles::isMariaDb() ? '--innodb-log-file-size=128M' : '--innodb-redo-log-capacity=128M';

        return DatabaseServer::start($binlog, options: ['--innodb-buffer-pool-size=512M', $redoLog, ...$options]);
    }

    /** The schema `shop`, filled from sql/. */
    public static function createSchema(DatabaseServer $database, int $products): Schema
    {
        $schema = Schema::create("SET @products = $products, sql_log_bin = 0", 'shop', $database);
        foreach (glob(Programs::root() . '/sql/*.sql') as $file) {
            $schema->sql(file_get_contents($file));
        }
        $schema->sql('SET sql_log_bin = 1');

        return $schema;
    }

    /**
     * Starts nginx and PHP-FPM, tuned as for production.
     *
     * @param array<string, scalar> $ini
     * @param string $application a folder of the project that has public/ and preload.php
     */
    public function serve(
        ?int $port = null,
        array $ini = [],
        int $workers = 4,
        string $application = 'demo-app',
        bool|string $extension = true,
    ): WebServer {
        $folder = Programs::root() . "/$application";
        $ini += [
            'selectcache.servers' => CacheServer::addresses($this->servers),
            'opcache.preload' => "$folder/preload.php",
            'opcache.preload_user' => posix_getpwuid(posix_geteuid())['name'],
            'opcache.validate_timestamps' => 0,
        ] + ($application === 'demo-app' ? ['selectcache.pages' => 1] : []);

        return WebServer::start("$folder/public", $ini, $workers, $this->environment, $port, $extension);
    }
}
