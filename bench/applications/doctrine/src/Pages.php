<?php

declare(strict_types=1);

namespace Tracker;

use DateTimeImmutable;
use Doctrine\ORM\EntityManager;
use Doctrine\ORM\Query;
use Doctrine\ORM\Tools\Pagination\Paginator;

/** What a signed-in user can look at. */
final class Pages
{
    private const PAGE_SIZE = 15;

    public function __construct(private readonly EntityManager $entities, private readonly User $user)
    {
    }

    public function header(): void
    {
        $waiting = $this->entities->getRepository(Ticket::class)
            ->count(['assignee' => $this->user, 'status' => Status::Open->value]);
        $projects = $this->entities->getRepository(Project::class)->findBy([], ['name' => 'ASC']);
        echo "{$this->user->name} ($waiting open) | ", implode(' | ', array_column($projects, 'name')), "\n";
    }

    public function dashboard(): void
    {
        $mine = $this->query('SELECT t, p FROM Tracker\Ticket t JOIN t.project p
            WHERE t.assignee = :user AND t.status <> :done ORDER BY t.dueOn, t.createdAt');
        $mine->setParameter('user', $this->user->id, 'uuid')->setParameter('done', Status::Done->value);
        foreach ($mine->setMaxResults(10)->getResult() as $ticket) {
            echo "{$ticket->dueOn->format('j M')} {$ticket->project->name}: $ticket->title\n";
        }
        $latest = $this->query('SELECT c, a, t FROM Tracker\Comment c JOIN c.author a JOIN c.ticket t
            ORDER BY c.createdAt DESC');
        foreach ($latest->setMaxResults(5)->getResult() as $comment) {
            echo "{$comment->author->name} on {$comment->ticket->title}: $comment->body\n";
        }
    }

    public function project(string $slug, string $status, int $page): void
    {
        $project = $this->entities->getRepository(Project::class)->findOneBy(['slug' => $slug]);
        echo "$project->name, led by {$project->owner->name}\n";
        $totals = $this->query('SELECT t.status, COUNT(t.id) AS tickets FROM Tracker\Ticket t
            WHERE t.project = :project GROUP BY t.status ORDER BY t.status');
        echo json_encode($totals->setParameter('project', $project->id, 'uuid')->getScalarResult()), "\n";

        $list = $this->query('SELECT t, a, l FROM Tracker\Ticket t LEFT JOIN t.assignee a LEFT JOIN t.labels l
            WHERE t.project = :project AND t.status = :status ORDER BY t.createdAt DESC');
        $list->setParameter('project', $project->id, 'uuid')->setParameter('status', $status);
        $tickets = new Paginator($list->setFirstResult(self::PAGE_SIZE * ($page - 1))->setMaxResults(self::PAGE_SIZE));
        foreach ($tickets as $ticket) {
            echo self::line($ticket), ", {$ticket->comments->count()} comments\n";
        }
        echo count($tickets), " $status\n";
    }

    public function ticket(string $id): void
    {
        $query = $this->query('SELECT t, p, a FROM Tracker\Ticket t JOIN t.project p LEFT JOIN t.assignee a
            WHERE t.id = :id');
        $ticket = $query->setParameter('id', $id, 'uuid')->getSingleResult();
        echo "{$ticket->project->name}: ", self::line($ticket), "\n";
        $comments = $this->query('SELECT c, a FROM Tracker\Comment c JOIN c.author a
            WHERE c.ticket = :id ORDER BY c.createdAt');
        foreach ($comments->setParameter('id', $id, 'uuid')->getResult() as $comment) {
            echo "{$comment->author->name}: $comment->body\n";
        }
        $trail = $this->entities->getRepository(Transition::class)->findBy(['ticket' => $ticket], ['id' => 'ASC']);
        foreach ($trail as $transition) {
            echo "From $transition->oldStatus to $transition->newStatus\n";
        }
    }

    public function day(DateTimeImmutable $day): void
    {
        $due = $this->entities->getRepository(Ticket::class)->findBy(['dueOn' => $day], ['createdAt' => 'ASC']);
        foreach ($due as $ticket) {
            echo "$ticket->title is {$ticket->status->value}, with {$ticket->assignee?->name}\n";
        }
    }

    private static function line(Ticket $ticket): string
    {
        $labels = implode(' ', array_column($ticket->labels->toArray(), 'name'));

        return "$ticket->title [$labels] is {$ticket->status->value}, with {$ticket->assignee?->name}";
    }

    private function query(string $dql): Query
    {
        return $this->entities->createQuery($dql);
    }
}
