<?php

/** A forum's list of topics, a topic, and a reply to it. The connection has a new Laravel application's settings. */

declare(strict_types=1);

use Forum\Member;
use Forum\Topic;
use Illuminate\Database\Capsule\Manager;
use Illuminate\Session\DatabaseSessionHandler;
use Illuminate\Session\Store;

$pdoOptions = require __DIR__ . '/../prelude.php';
require 'Illuminate/autoload.php';
require __DIR__ . '/Member.php';
require __DIR__ . '/Reply.php';
require __DIR__ . '/Topic.php';

$manager = new Manager();
$manager->addConnection([
    'driver' => 'mysql', 'host' => '127.0.0.1', 'port' => getenv('DB_PORT'), 'database' => getenv('DB_DATABASE'),
    'username' => getenv('DB_USERNAME'), 'password' => getenv('DB_PASSWORD'),
    'charset' => 'utf8mb4', 'collation' => 'utf8mb4_unicode_ci', 'strict' => true, 'options' => $pdoOptions,
]);
$manager->bootEloquent();

$handler = new DatabaseSessionHandler($manager->getConnection(), 'sessions', minutes: 120);
$session = new Store('session', $handler, $_COOKIE['session'] ?? null);
$session->start();
setcookie('session', $session->getId());
$member = Member::findOrFail($session->remember('member', static fn (): string => $_SERVER['HTTP_X_MEMBER'] ?? '1'));
echo "Hello $member->name, after {$session->get('previous', 'nothing')}\n";

if (isset($_POST['body'])) {
    $topic = Topic::where('slug', $_GET['topic'])->firstOrFail();
    $topic->replies()->create(['member_id' => $member->id, 'body' => $_POST['body']]);
} elseif (isset($_GET['topic'])) {
    $topic = Topic::with('member', 'replies.member')->where('slug', $_GET['topic'])->firstOrFail();
    echo "$topic->title, by {$topic->member->name}\n";
    foreach ($topic->replies->sortBy('id') as $reply) {
        echo "{$reply->member->name}: $reply->body\n";
    }
} else {
    $page = (int) ($_GET['page'] ?? 1);
    $topics = Topic::with('member')->withCount('replies')->orderBy('id')->paginate(20, page: $page);
    foreach ($topics as $topic) {
        echo "$topic->title, by {$topic->member->name}: $topic->replies_count replies\n";
    }
    echo "{$topics->total()} topics\n";
}
$session->put('previous', $_SERVER['REQUEST_URI']);
$session->save();
