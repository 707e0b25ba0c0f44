<?php

/** Makes the tables and the trigger. */

declare(strict_types=1);

use Doctrine\ORM\Tools\SchemaTool;
use Tracker\Transition;

$entities = require __DIR__ . '/bootstrap.php';
(new SchemaTool($entities))->createSchema($entities->getMetadataFactory()->getAllMetadata());
$entities->getConnection()->executeStatement(Transition::TRIGGER);
