<?php

declare(strict_types=1);

namespace Bench\Applications;

use Harness\Process;
use Harness\Programs;
use Harness\Schema;
use Harness\Scratch;
use Harness\WebServer;

/**
 * A ticket tracker on Doctrine's ORM, with binary keys, cascades and an audit trigger. Of 200 visits, six comment,
 * four move a ticket, two create one, one deletes one and one registers. Each user signs in on a first visit.
 */
final class Doctrine implements Application
{
    private const FILES = __DIR__ . '/../../applications/doctrine';
    private const USERS = 30;
    private const PROJECTS = 8;
    private const TICKETS = 400;
    private const DAYS = 60;
    private const LABELS = ['bug', 'design', 'feature', 'question', 'urgent'];
    private const STATUSES = ['open', 'started', 'done'];
    private const BEGINNING = 1_700_000_000;

    private readonly Dice $dice;

    /** @var array<string, list<list<scalar>>> by table */
    private array $rows = [];

    /** @var list<string> the newest first */
    private array $tickets = [];

    /** @var array<int, true> */
    private array $signedIn = [];

    public function __construct()
    {
        $this->dice = new Dice();
    }

    /** A copy of a schema would lack its foreign keys and triggers. So this one stays empty, and serve() fills each. */
    public function install(Schema $schema): void
    {
        if (stream_resolve_include_path('Doctrine/ORM/autoload.php') === false) {
            throw new \RuntimeException('apt install php-doctrine-orm php-symfony-{cache,doctrine-bridge,uid}');
        }
        $user = fn (): string => self::id('user', $this->dice->rank(self::USERS));
        foreach (range(1, self::USERS) as $number) {
            $this->rows['user (id, email, name)'][] = [self::id('user', $number), self::email($number), "User $number"];
        }
        foreach (range(1, self::PROJECTS) as $number) {
            $row = [self::id('project', $number), $user(), "project-$number", "Project $number"];
            $this->rows['project (id, owner_id, slug, name)'][] = $row;
        }
        foreach (self::LABELS as $number => $name) {
            $this->rows['label (id, name)'][] = [self::id('label', $number), $name];
        }
        foreach (range(1, self::TICKETS) as $number) {
            array_unshift($this->tickets, $ticket = self::id('ticket', $number));
            $created = self::BEGINNING - 10 * (self::TICKETS + 1 - $number);
            $time = static fn (int $later): string => gmdate('Y-m-d H:i:s', $created + $later);
            $this->rows['ticket (id, project_id, assignee_id, title, status, due_on, created_at, updated_at)'][] = [
                $ticket, self::id('project', $this->dice->rank(self::PROJECTS)), $user(), $this->dice->words(4),
                $this->status(), $this->day(), $time(0), $time(0),
            ];
            $this->rows['ticket_label (ticket_id, label_id)'][] = [$ticket, self::id('label', $this->label())];
            foreach (range(1, $this->dice->between(1, 5)) as $reply) {
                $row = [self::id("comment $reply", $number), $ticket, $user(), $this->dice->words(20), $time($reply)];
                $this->rows['comment (id, ticket_id, author_id, body, created_at)'][] = $row;
            }
        }
    }

    public function serve(Schema $copy, array $ini): WebServer
    {
        $environment = Site::environmentOf($copy) + ['TRACKER_FOLDER' => Scratch::folder()];
        Process::run([Programs::php(), self::FILES . '/install.php'], $environment);
        foreach ($this->rows as $table => $rows) {
            $row = '(' . implode(',', array_fill(0, count($rows[0]), '?')) . ')';
            $values = implode(',', array_fill(0, count($rows), $row));
            $copy->sql("INSERT INTO $table VALUES $values", array_merge(...$rows));
        }

        return WebServer::start(self::FILES, $ini, environment: $environment, extension: false);
    }

    public function homePath(): string
    {
        return '/';
    }

    public function traffic(int $count): \Generator
    {
        for ($number = 1; $number < $count; $number++) {
            $user = $this->dice->rank(self::USERS);
            $form = ['time' => self::BEGINNING + $number, 'text' => $this->dice->words(6) . " $number"];
            $ticket = $this->tickets[$this->dice->rank(count($this->tickets)) - 1];
            [$form, $path, $shown] = match (true) {
                !isset($this->signedIn[$user]) => [$form + ['email' => self::email($user)], '/', "User $user"],
                $number % 200 === 10 => $this->register($user += $number + self::USERS, $form),
                $number % 200 === 110 => $this->delete($form),
                $number % 100 === 60 => $this->create(self::id('ticket', self::TICKETS + $number), $form),
                $number % 50 === 45 => $this->move($ticket, $form),
                $number % 33 === 20 => self::change('comment', $ticket, $form, $form['text']),
                default => [null, $this->pathToRead($ticket), "User $user"],
            };
            $this->signedIn[$user] = true;
            yield static function (Site $site) use ($user, $form, $path, $shown): string {
                if ($form !== null) {
                    $site->fetch('/', $form, visitor: "$user");
                }

                return $site->fetchShowing($shown, $path, "$user");
            };
        }
    }

    private function pathToRead(string $ticket): string
    {
        return match ($this->dice->between(1, 10)) {
            1, 2 => '/',
            3, 4, 5 => '/?' . http_build_query([
                'project' => 'project-' . $this->dice->rank(self::PROJECTS),
                'status' => self::STATUSES[$this->dice->rank(3) - 1],
                'page' => $this->dice->rank(2),
            ]),
            6 => "/?day={$this->day()}",
            default => '/?ticket=' . self::text($ticket),
        };
    }

    /**
     * This and the next four give a form to post, the page that follows it, and a text on that page.
     *
     * @param array<string, scalar> $form
     * @return array{array<string, scalar>, string, string}
     */
    private static function change(string $action, string $ticket, array $form, string $shown): array
    {
        $id = self::text($ticket);

        return [$form + ['action' => $action, 'ticket' => $id], "/?ticket=$id", $shown];
    }

    private function register(int $user, array $form): array
    {
        return [$form + ['email' => self::email($user), 'name' => "User $user"], '/', "User $user"];
    }

    private function create(string $ticket, array $form): array
    {
        array_unshift($this->tickets, $ticket);
        $form += ['project' => 'project-' . $this->dice->rank(self::PROJECTS), 'due' => $this->day()];

        return self::change('create', $ticket, $form + ['label' => self::LABELS[$this->label()]], $form['text']);
    }

    private function move(string $ticket, array $form): array
    {
        $status = $this->status();

        return self::change('move', $ticket, $form + ['status' => $status], "is $status");
    }

    private function delete(array $form): array
    {
        [$ticket] = array_splice($this->tickets, $this->dice->rank(count($this->tickets)) - 1, 1);

        return [self::change('delete', $ticket, $form, '')[0], '/', 'User'];
    }

    private function status(): string
    {
        return self::STATUSES[$this->dice->between(0, 2)];
    }

    private function label(): int
    {
        return $this->dice->between(0, count(self::LABELS) - 1);
    }

    private function day(): string
    {
        return gmdate('Y-m-d', self::BEGINNING + 86_400 * $this->dice->between(1, self::DAYS));
    }

    private static function email(int $user): string
    {
        return "user$user@tracker.invalid";
    }

    /** The 16 bytes of a UUID. */
    private static function id(string $kind, int $number): string
    {
        $bytes = md5("$kind $number", true);

        return $bytes & hex2bin('ffffffffffff0fff3fffffffffffffff') | hex2bin('00000000000030008000000000000000');
    }

    private static function text(string $id): string
    {
        return implode('-', sscanf(bin2hex($id), '%8s%4s%4s%4s%12s'));
    }
}
