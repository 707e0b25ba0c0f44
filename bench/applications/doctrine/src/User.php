<?php

declare(strict_types=1);

namespace Tracker;

use DateTimeImmutable;
use Doctrine\ORM\Mapping as ORM;
use Symfony\Component\Uid\Uuid;

#[ORM\Entity]
class User
{
    #[ORM\Column(nullable: true)]
    public ?DateTimeImmutable $lastLoginAt = null;

    public function __construct(
        #[ORM\Id,
    ORM\Column(type: 'uuid')]
        public Uuid $id,
        #[ORM\Column(length: 180, unique: true)]
        public string $email,
        #[ORM\Column]
        public string $name,
    ) {
    }
}
