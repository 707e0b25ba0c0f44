<?php

declare(strict_types=1);

namespace Tracker;

use Doctrine\ORM\Mapping as ORM;

/** A row of the audit trail, which only the trigger writes. */
#[ORM\Entity(readOnly: true)]
class Transition
{
    public const TRIGGER = <<<'SQL'
        CREATE TRIGGER ticket_audit AFTER UPDATE ON ticket FOR EACH ROW
        IF NEW.status <> OLD.status THEN
            INSERT INTO transition (ticket_id, old_status, new_status) VALUES (NEW.id, OLD.status, NEW.status);
        END IF
        SQL;

    #[ORM\Id, ORM\Column, ORM\GeneratedValue]
    public int $id;

    #[ORM\ManyToOne, ORM\JoinColumn(nullable: false, onDelete: 'CASCADE')]
    public Ticket $ticket;

    #[ORM\Column]
    public string $oldStatus;

    #[ORM\Column]
    public string $newStatus;
}
