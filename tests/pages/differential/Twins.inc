<?php

declare(strict_types=1);

namespace Tests\Pages;

use Harness\{CacheServer, Response, Scratch, WebServer};

require_once __DIR__ . '/../../../harness/autoload.php';
require_once __DIR__ . '/../Visit.inc';
foreach (['Dice', 'Grammar', 'Reader', 'Script', 'Visitor'] as $class) {
    require_once __DIR__ . "/$class.inc";
}

/** Serves generated pages with `selectcache.pages` on and off, and compares what the same visitors get. */
final class Twins
{
    private const JIT = ['opcache.jit_buffer_size' => '64M', 'opcache.jit_hot_func' => 1, 'opcache.jit_hot_loop' => 1];

    public const MODES = [
        'plain' => ['opcache.enable' => 0],
        'opcache' => [],
        'preloading' => ['opcache.preload' => 'preload.php'],
        'tracing-jit' => self::JIT + ['opcache.jit' => 'tracing'],
        'function-jit' => self::JIT + ['opcache.jit' => 'function'],
    ];

    private const SETTINGS = [
        'variables_order' => 'EGPCS', 'request_order' => 'GPC', 'zend.assertions' => 1, 'output_buffering' => 0,
        'display_errors' => 1, 'html_errors' => 0, 'log_errors' => 0, 'error_reporting' => E_ALL,
        'opcache.jit' => 'off', 'selectcache.timeout_ms' => 5000,
    ];

    /** Tells which of the modes is in force. */
    private const PROBE = <<<'PHP'
        $status = opcache_get_status(false);
        echo match (true) {
            !$status => 'plain',
            $status['jit']['on'] ?? false => ini_get('opcache.jit') . '-jit',
            default => isset($status['preload_statistics']) ? 'preloading' : 'opcache',
        };
        PHP;

    private const PAGES_A_SERVER = 500;
    private const MOST_DIFFERENCES = 5;

    private int $pages = 0;
    private int $visits = 0;
    private int $hits = 0;
    /** @var list<string> */
    private array $differences = [];

    private readonly string $cacheServers;

    /** @param class-string<Reader|Grammar> $author */
    public function __construct(private readonly string $author)
    {
        $this->cacheServers = CacheServer::addresses([CacheServer::start(), CacheServer::start()]);
    }

    /** @param list<int> $seeds one for each page */
    public function compare(string $mode, array $seeds): void
    {
        foreach (array_chunk($seeds, self::PAGES_A_SERVER) as $some) {
            $dice = array_combine($some, array_map(fn (int $seed) => new Dice($seed), $some));
            $scripts = array_combine($some, array_map($this->author::write(...), $some, $dice));
            $root = self::publish($scripts);
            $servers = [$this->serve($root, $mode, 1), $this->serve($root, $mode, 0)];
            foreach ($scripts as $seed => $script) {
                $visitors = self::visitors($script, $dice[$seed]);
                $difference = $this->firstDifference($servers, "/$seed/index.php", $visitors);
                if ($difference !== null) {
                    $this->differences[] = "Seed $seed differs in mode $mode.\n$script$difference\n";
                }
                $this->pages++;
            }
            foreach ($servers as $server) {
                $server->stop();
                $server->fpm->stop();
            }
        }
    }

    public function verdict(float $leastHitShare = 0.25): string
    {
        $counts = "$this->pages pages, $this->visits visits, $this->hits hits";

        return match (true) {
            $this->differences !== [] => implode("\n", array_slice($this->differences, 0, self::MOST_DIFFERENCES))
                . count($this->differences) . " differences: $counts",
            $this->hits < $leastHitShare * $this->visits => "too few hits: $counts",
            default => "no difference: $counts",
        };
    }

    /** @param array<int, Script> $scripts */
    private static function publish(array $scripts): string
    {
        $root = Scratch::folder();
        copy(__DIR__ . '/runtime.inc', "$root/runtime.php");
        file_put_contents("$root/mode.php", '<?php ' . self::PROBE);
        $preload = 'array_map(opcache_compile_file(...), glob(__DIR__ . "/{runtime,*/library}.php", GLOB_BRACE));';
        file_put_contents("$root/preload.php", "<?php $preload");
        foreach ($scripts as $seed => $script) {
            mkdir("$root/$seed");
            foreach ($script->files as $name => $code) {
                file_put_contents("$root/$seed/$name", "<?php $code");
            }
        }

        return $root;
    }

    private function serve(string $root, string $mode, int $pages): WebServer
    {
        $ini = ['selectcache.pages' => $pages, 'selectcache.servers' => $this->cacheServers];
        $ini += self::MODES[$mode] + self::SETTINGS;
        // FPM's $_ENV has PHP_SELF only if $_SERVER was made first. This names $_SERVER, and so settles the order.
        $ini['auto_prepend_file'] = "$root/runtime.php";
        if ($mode !== 'plain') {
            $ini['error_reporting'] &= ~E_DEPRECATED; // opcache shows the compiler's only to a file's first visitor
        }
        if (isset($ini['opcache.preload'])) {
            $ini['opcache.preload'] = "$root/{$ini['opcache.preload']}";
            $ini['opcache.preload_user'] = posix_getpwuid(posix_geteuid())['name'];
        }
        $server = WebServer::start($root, $ini);
        $found = $server->get('/mode.php')->body;

        return $found === $mode ? $server : throw new \RuntimeException("PHP is not in mode $mode: $found");
    }

    /**
     * Each differs from an earlier one in one input: first in those that the page reads, then in any.
     *
     * @return list<Visitor>
     */
    private static function visitors(Script $script, Dice $dice): array
    {
        $visitors = [$first = Visitor::first($dice), $first];
        foreach ($script->inputs as $input) {
            $visitors[] = $first->differingIn($input, $dice);
        }
        while (count($visitors) < 10) {
            $inputs = $dice->percent(40) ? $script->inputs : array_keys(Visitor::INPUTS);
            $visitor = $dice->pick($visitors)->differingIn($dice->pick($inputs), $dice);
            $visitors[] = $dice->percent(5) ? $visitor->byHead() : $visitor;
        }

        return $visitors;
    }

    /**
     * @param array{WebServer, WebServer} $servers
     * @param list<Visitor> $visitors
     */
    private function firstDifference(array $servers, string $path, array $visitors): ?string
    {
        $story = '';
        foreach ($visitors as $visitor) {
            $visits = array_map(fn (WebServer $server) => $visitor->visit($server, $path), $servers);
            [$cached, $plain] = array_map(fn (Visit $visit) => $visit->response(), $visits);
            $story .= "$visitor: {$cached->header('X-SelectCache')}\n";
            $this->visits++;
            $this->hits += (int) ($cached->header('X-SelectCache') === 'hit');
            if (self::essence($cached) !== self::essence($plain)) {
                return "$story-- with the cache\n" . self::essence($cached) . "-- without\n" . self::essence($plain);
            }
        }

        return null;
    }

    private static function essence(Response $response): string
    {
        $headers = preg_grep('/^(Date|Age|X-SelectCache):/', $response->headerLines, PREG_GREP_INVERT);
        // Only lines of one name have an order that means something.
        usort($headers, fn (string $one, string $other) => strstr($one, ':', true) <=> strstr($other, ':', true));

        return implode("\n", [$response->status, ...$headers, $response->body]);
    }
}
