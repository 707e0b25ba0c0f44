<?php

/** Returns the entity manager, set up as Symfony does in production: UUIDs, a query cache, and PDO's defaults. */

declare(strict_types=1);

use Doctrine\Common\Proxy\AbstractProxyFactory;
use Doctrine\DBAL\DriverManager;
use Doctrine\DBAL\Types\Type;
use Doctrine\ORM\EntityManager;
use Doctrine\ORM\Mapping\UnderscoreNamingStrategy;
use Doctrine\ORM\ORMSetup;
use Symfony\Bridge\Doctrine\Types\UuidType;
use Symfony\Component\Cache\Adapter\PhpFilesAdapter;

$pdoOptions = require __DIR__ . '/../prelude.php';
require 'Doctrine/ORM/autoload.php';
require 'Symfony/Bridge/Doctrine/autoload.php';
require 'Symfony/Component/Uid/autoload.php';
array_map(static fn (string $file): mixed => require $file, glob(__DIR__ . '/src/*.php'));

Type::addType('uuid', UuidType::class);
$folder = getenv('TRACKER_FOLDER');
$cache = new PhpFilesAdapter(directory: $folder);
$configuration = ORMSetup::createAttributeMetadataConfiguration([__DIR__ . '/src'], proxyDir: $folder, cache: $cache);
$configuration->setNamingStrategy(new UnderscoreNamingStrategy(numberAware: true));
$configuration->setAutoGenerateProxyClasses(AbstractProxyFactory::AUTOGENERATE_FILE_NOT_EXISTS);

return new EntityManager(DriverManager::getConnection([
    'driver' => 'pdo_mysql', 'host' => '127.0.0.1', 'port' => getenv('DB_PORT'), 'dbname' => getenv('DB_DATABASE'),
    'user' => getenv('DB_USERNAME'), 'password' => getenv('DB_PASSWORD'), 'charset' => 'utf8mb4',
    'defaultTableOptions' => ['charset' => 'utf8mb4', 'collation' => 'utf8mb4_unicode_ci'],
    'driverOptions' => $pdoOptions,
], $configuration), $configuration);
