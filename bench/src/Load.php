<?php

declare(strict_types=1);

namespace Bench;

use Harness\Process;
use Harness\Programs;
use Harness\Response;
use Harness\Scratch;

/** A list of requests that wrk sends to a shop over and over. Each run goes on where the last one stopped. */
final class Load
{
    /** Without the bar, whose timings would make every page differ. */
    public const PAGES = [
        'home' => '/?bar=off',
        'category' => '/category/1?bar=off',
        'product' => '/product/500?bar=off',
        'search' => '/search?q=teal+kettle&bar=off',
    ];

    /** One form token for every request, so that a page with a form is always the same. */
    public const TOKEN = '0123456789abcdef0123456789abcdef';

    private const CONNECTIONS = 4;

    public int $pagesServed = 0;

    private readonly string $file;

    /** @param list<string> $requests each "GET PATH" or "POST PATH FORM" */
    public function __construct(private readonly string $url, array $requests, private readonly SelectCounter $selects)
    {
        $this->file = Scratch::file('requests', implode("\n", $requests));
    }

    public static function fetch(string $url): Response
    {
        $response = Response::fetch($url, headers: ['Cookie: token=' . self::TOKEN]);

        return $response->status === 200 ? $response : throw new \RuntimeException("$url answered $response->status");
    }

    /** @return array{'pages/s': float, 'p50 ms': float, 'p99 ms': float, 'database queries/page': float} */
    public function run(int $seconds): array
    {
        $selectsBefore = $this->selects->executed();
        $output = Process::run([
            ...Process::WITH_NO_FILES_OPEN,
            Programs::installed('wrk'), '--threads', 1, '--connections', self::CONNECTIONS, '--timeout', 30,
            '--duration', $seconds, '--script', __DIR__ . '/../replay.lua', $this->url,
            '--', $this->file, $this->pagesServed, 'token=' . self::TOKEN,
        ]);
        $result = json_decode(strrchr($output, '{'), true);
        if ($result['errors'] > 0 || $result['pages'] === 0) {
            throw new \RuntimeException("$this->url failed under load:\n$output");
        }
        $this->pagesServed += $result['pages'];

        return [
            'pages/s' => $result['pages'] / $result['microseconds'] * 1e6,
            'p50 ms' => $result['p50'] / 1e3,
            'p99 ms' => $result['p99'] / 1e3,
            'database queries/page' => round(($this->selects->executed() - $selectsBefore) / $result['pages'], 2),
        ];
    }
}
