<?php

declare(strict_types=1);

namespace Tracker;

use DateTimeImmutable;
use Doctrine\ORM\Mapping as ORM;
use Symfony\Component\Uid\Uuid;

#[ORM\Entity]
class Comment
{
    public function __construct(
        #[ORM\Id,
    ORM\Column(type: 'uuid')]
        public Uuid $id,
        #[ORM\ManyToOne(inversedBy: 'comments'),
    ORM\JoinColumn(nullable: false, onDelete: 'CASCADE')]
        public Ticket $ticket,
        #[ORM\ManyToOne,
    ORM\JoinColumn(nullable: false, onDelete: 'CASCADE')]
        public User $author,
        #[ORM\Column(type: 'text')]
        public string $body,
        #[ORM\Column]
        public DateTimeImmutable $createdAt,
    ) {
    }
}
