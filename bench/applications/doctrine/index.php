<?php

/** A ticket tracker. Its session is a cookie, and each request loads its user again, as Symfony's firewall does. */

declare(strict_types=1);

use Symfony\Component\Uid\Uuid;
use Tracker\Label;
use Tracker\Pages;
use Tracker\Project;
use Tracker\Status;
use Tracker\Ticket;
use Tracker\User;

$entities = require __DIR__ . '/bootstrap.php';
$find = static fn (string $class, array $criteria): object => $entities->getRepository($class)->findOneBy($criteria);
// The time comes with the request, so that all copies of the site order their rows alike.
$now = new DateTimeImmutable('@' . ($_POST['time'] ?? 0));

if (isset($_POST['email'])) {
    $user = isset($_POST['name'])
        ? new User(Uuid::v4(), $_POST['email'], $_POST['name'])
        : $find(User::class, ['email' => $_POST['email']]);
    $user->lastLoginAt = $now;
    $entities->persist($user);
    $entities->flush();
    setcookie('user', (string) $user->id);
    exit;
}

$user = $entities->find(User::class, $_COOKIE['user']);
if (isset($_POST['action'])) {
    if ($_POST['action'] === 'create') {
        $project = $find(Project::class, ['slug' => $_POST['project']]);
        $due = new DateTimeImmutable($_POST['due']);
        $ticket = new Ticket(Uuid::fromString($_POST['ticket']), $project, $user, $_POST['text'], $due, $now);
        $ticket->labels->add($find(Label::class, ['name' => $_POST['label']]));
    } else {
        $ticket = $entities->find(Ticket::class, $_POST['ticket']);
    }
    match ($_POST['action']) {
        'create' => $entities->persist($ticket),
        'comment' => $ticket->comment($user, $_POST['text'], $now),
        'move' => $ticket->move(Status::from($_POST['status']), $now),
        'delete' => $entities->remove($ticket),
    };
    $entities->flush();
    exit;
}

$pages = new Pages($entities, $user);
$pages->header();
match (true) {
    isset($_GET['ticket']) => $pages->ticket($_GET['ticket']),
    isset($_GET['project']) => $pages->project($_GET['project'], $_GET['status'], (int) $_GET['page']),
    isset($_GET['day']) => $pages->day(new DateTimeImmutable($_GET['day'])),
    default => $pages->dashboard(),
};
