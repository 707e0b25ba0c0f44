<?php

declare(strict_types=1);

namespace Tracker;

use Doctrine\ORM\Mapping as ORM;
use Symfony\Component\Uid\Uuid;

#[ORM\Entity]
class Label
{
    public function __construct(
        #[ORM\Id,
    ORM\Column(type: 'uuid')]
        public Uuid $id,
        #[ORM\Column(unique: true)]
        public string $name,
    ) {
    }
}
