<?php

declare(strict_types=1);

namespace Tracker;

use DateTimeImmutable;
use Doctrine\Common\Collections\ArrayCollection;
use Doctrine\Common\Collections\Collection;
use Doctrine\ORM\Mapping as ORM;
use Symfony\Component\Uid\Uuid;

#[ORM\Entity, ORM\Index(columns: ['due_on'])]
class Ticket
{
    #[ORM\Column(enumType: Status::class, columnDefinition: "ENUM('open', 'started', 'done') NOT NULL")]
    public Status $status = Status::Open;

    #[ORM\Column]
    public DateTimeImmutable $updatedAt;

    #[ORM\ManyToMany(targetEntity: Label::class), ORM\OrderBy(['name' => 'ASC'])]
    public Collection $labels;

    #[ORM\OneToMany(targetEntity: Comment::class, mappedBy: 'ticket', cascade: ['persist'], fetch: 'EXTRA_LAZY')]
    #[ORM\OrderBy(['createdAt' => 'ASC'])]
    public Collection $comments;

    public function __construct(
        #[ORM\Id,
    ORM\Column(type: 'uuid')]
        public Uuid $id,
        #[ORM\ManyToOne,
    ORM\JoinColumn(nullable: false, onDelete: 'CASCADE')]
        public Project $project,
        #[ORM\ManyToOne,
    ORM\JoinColumn(onDelete: 'SET NULL')]
        public ?User $assignee,
        #[ORM\Column]
        public string $title,
        #[ORM\Column(type: 'date_immutable')]
        public DateTimeImmutable $dueOn,
        #[ORM\Column]
        public DateTimeImmutable $createdAt,
    ) {
        $this->updatedAt = $createdAt;
        $this->labels = new ArrayCollection();
        $this->comments = new ArrayCollection();
    }

    public function comment(User $author, string $body, DateTimeImmutable $now): void
    {
        $this->comments->add(new Comment(Uuid::v4(), $this, $author, $body, $now));
        $this->updatedAt = $now;
    }

    public function move(Status $status, DateTimeImmutable $now): void
    {
        $this->status = $status;
        $this->updatedAt = $now;
    }
}
