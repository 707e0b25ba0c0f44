<?php

declare(strict_types=1);

namespace Tests;

use Harness\{PhpProcess, Response, Schema, Wait};

require __DIR__ . '/../fixture.inc';

/** page.inc at some address, and what must hold of any web server with several workers. */
final class Site
{
    /** @var array{string, string, string} */
    public array $login;

    public function __construct(private readonly string $url, private readonly Schema $schema)
    {
        $this->login = $schema->login();
    }

    /**
     * @param list<string> $first statements to run before it
     * @return array<string, scalar>
     */
    public function read(string $sql = READ, array $first = []): array
    {
        return Response::fetch($this->url, ['login' => $this->login, 'sql' => $sql, 'first' => $first])->json();
    }

    /** Shows the value, where it came from, and how often the database ran it. */
    public function show(string $label, string $sql = READ): void
    {
        $commands = $this->schema->server->commandsDuring(function () use ($sql, &$page): void {
            $page = $this->read($sql);
        });
        $runs = count(array_intersect($commands, ["Query $sql", "Execute $sql"]));
        show($label, $page['value'], $page['outcome'] === 'hit' ? $page['reason'] : $page['outcome'], $runs);
    }

    public function showThatWorkersShare(): void
    {
        $runner = $this->read()['worker'];
        $commands = $this->schema->server->commandsDuring(function () use ($runner, &$page): void {
            $page = Wait::until(fn () => ($page = $this->read())['worker'] !== $runner ? $page : null, 'another');
        });
        show('a worker that never ran it', $page['value'], $page['reason'], count(preg_grep('/qty/', $commands)));
        $this->schema->database()->execute(WRITE);
        show('after a write', array_unique(array_map(fn () => $this->read()['value'], range(1, 8))));
    }

    /** The crowd arrives while a lock holds the query up. */
    public function showRunsForCrowd(string $label, string $sql, int $size): void
    {
        $browsers = array_map(fn () => PhpProcess::withoutExtension(), range(1, $size));
        $form = ['login' => $this->login, 'sql' => $sql];
        $commands = $this->schema->server->commandsDuring(function () use ($browsers, $form, &$values): void {
            $this->schema->sql('LOCK TABLES item WRITE');
            foreach ($browsers as $browser) {
                $browser->run('$url = $address', ['address' => $this->url, 'form' => $form]);
                $browser->begin('return Harness\Response::fetch($url, $form)->json()["value"]');
            }
            awaitTableLock($this->schema);
            usleep(300_000);
            $this->schema->sql('UNLOCK TABLES');
            $values = array_map(fn (PhpProcess $browser) => $browser->finish(), $browsers);
        });
        show($label, array_unique($values), count(array_intersect($commands, ["Query $sql", "Execute $sql"])));
    }
}
