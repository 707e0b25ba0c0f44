<?php

declare(strict_types=1);

namespace Bench\Applications;

use Harness\Programs;
use Harness\Response;
use Harness\Schema;
use Harness\Scratch;
use Harness\WebServer;

/** One copy of an application, with its visitors' cookies and its totals so far. */
final class Site
{
    /** All copies answer to one name, so that their links are the same. */
    public const HOST = 'blog.invalid';

    public readonly WebServer $web;
    public Response $latest;
    public int $requests = 0;
    public int $selects = 0;
    public int $nanoseconds = 0;

    /** @var ?\Closure(string): void is given the path of each request, outside its time */
    public ?\Closure $afterResponse = null;

    private readonly string $log;
    private readonly string $trace;

    /** @var array<string, array<string, string>> by visitor */
    private array $cookies = [];

    /** @param ?array<string, scalar> $ini null is without the extension; it may turn the log off, or name another build */
    public function __construct(
        Application $application,
        public readonly Schema $schema,
        ?array $ini,
        bool $traces = false,
    ) {
        $this->log = Scratch::file('log', '');
        $this->trace = Scratch::file('trace', '');
        $tracing = $traces ? ['bench.trace' => $this->trace, 'disable_functions' => 'mysqli_init,mysqli_query'] : [];
        $this->web = $application->serve($schema, $ini === null ? [] : $ini + $tracing + [
            'extension' => Programs::extension(),
            'selectcache.mysqlnd' => 'all',
            'selectcache.log' => $this->log,
        ]);
    }

    /** @return array<string, string> the login, under the names that Laravel gives it */
    public static function environmentOf(Schema $schema): array
    {
        return [
            'DB_PORT' => (string) $schema->server->port,
            'DB_DATABASE' => $schema->name,
            'DB_USERNAME' => $schema->user,
            'DB_PASSWORD' => $schema->password,
        ];
    }

    /** @param array<string, ?string> $pages what one visit gave on each copy */
    public static function requireSamePages(array $pages, int $visit): void
    {
        [$first, $expected] = [array_key_first($pages), reset($pages)];
        foreach ($pages as $name => $page) {
            if ($page !== $expected) {
                $start = max(0, strspn($expected ^ $page, "\0") - 60);
                [$one, $other] = [substr($page, $start, 160), substr($expected, $start, 160)];
                throw new \RuntimeException("Visit $visit shows \"$one\" with $name, and \"$other\" with $first");
            }
        }
    }

    /**
     * @param ?array<string, mixed> $form posted, if given
     * @param list<string> $headers
     * @param ?string $visitor whose cookies are sent and kept
     */
    public function fetch(string $path, ?array $form = null, array $headers = [], ?string $visitor = null): string
    {
        $headers[] = 'Host: ' . self::HOST;
        if ($visitor !== null) {
            $headers[] = 'Cookie: ' . implode('; ', $this->cookies[$visitor] ?? []);
        }
        $start = hrtime(true);
        $response = $this->latest = Response::fetch($this->web->url . $path, $form, $headers);
        $this->nanoseconds += hrtime(true) - $start;
        $this->requests++;
        $this->afterResponse?->__invoke($path);
        if ($response->status >= 400) {
            $text = substr(preg_replace('/\s+/', ' ', strip_tags($response->body)), 0, 400);
            throw new \RuntimeException("$path answered $response->status: $text");
        }
        foreach ($visitor === null ? [] : $response->headerLines as $line) {
            if (preg_match('/^Set-Cookie: (([^=]+)=[^;]*)/i', $line, $found)) {
                $this->cookies[$visitor][$found[2]] = $found[1];
            }
        }

        return $response->body;
    }

    public function cookie(string $visitor, string $name): string
    {
        return urldecode(substr($this->cookies[$visitor][$name], strlen("$name=")));
    }

    /** A page that must show a write that has just been made. */
    public function fetchShowing(string $text, string $path, ?string $visitor = null): string
    {
        $page = $this->fetch($path, visitor: $visitor);

        return str_contains($page, $text) ? $page : throw new \RuntimeException("$path does not show \"$text\"");
    }

    /** @param callable(self): ?string $visit */
    public function measure(callable $visit): ?string
    {
        $before = $this->schema->server->rawCounter('Com_select');
        $page = $visit($this);
        // An application may work on after its response. The only worker takes this once it has finished.
        $this->web->get('/', ['X-Do-Nothing: 1']);
        $this->selects += $this->schema->server->rawCounter('Com_select') - $before;

        return $page;
    }

    public function selectsWhenWarm(string $path): int
    {
        return min(array_map(function () use ($path): int {
            $before = $this->selects;
            $this->measure(static fn (self $site): string => $site->fetch($path, visitor: 'warm'));

            return $this->selects - $before;
        }, range(1, 5)));
    }

    public function trace(): Trace
    {
        return new Trace($this->trace);
    }

    /** @return array<string, int> how often each of the application's SELECTs was no hit, and why */
    public function statementsSent(): array
    {
        return $this->countInLog(static fn (string $outcome, string $sql): bool
            => !in_array($outcome, ['hit', 'own'], true) && preg_match('/^\W*SELECT\b/i', $sql) === 1);
    }

    /** @return array<string, int> how often the cache sent each statement of its own, SELECT or not */
    public function ownStatements(): array
    {
        return $this->countInLog(static fn (string $outcome): bool => $outcome === 'own');
    }

    /**
     * @param callable(string, string): bool $isCounted by a line's outcome and SQL
     * @return array<string, int>
     */
    private function countInLog(callable $isCounted): array
    {
        $counts = [];
        foreach (file($this->log, FILE_IGNORE_NEW_LINES) as $line) {
            [, , $outcome, , $reason, $sql] = explode("\t", $line, 6);
            if ($isCounted($outcome, $sql)) {
                $statement = "($reason) " . Trace::shapeOf($sql);
                $counts[$statement] = ($counts[$statement] ?? 0) + 1;
            }
        }

        return $counts;
    }
}
