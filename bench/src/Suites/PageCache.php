<?php

declare(strict_types=1);

namespace Bench\Suites;

use Bench\Applications\Dice;
use Bench\Applications\Site;
use Bench\Applications\WordPress;
use Bench\PageCache\Audience;
use Bench\PageCache\Contest;
use Bench\PageCache\Costs;
use Bench\PageCache\NginxCache;
use Bench\PageCache\Visitor;
use Bench\Progress;
use Harness\CacheServer;
use Harness\DatabaseServer;
use Harness\Schema;
use Harness\Scratch;
use Harness\Time;

/** WordPress behind the page cache: its hits against nginx's, and its costs. */
final class PageCache extends Measurements
{
    private const TTL = 300;
    private const SECONDS_PER_REQUEST = 0.3;
    private const REQUESTS_PER_CRON = 200;
    private const REQUESTS_PER_WRITE = 130;

    private WordPress $blog;
    private Schema $schema;
    private int $copies = 0;

    public function run(string $part): void
    {
        Progress::show('Installing');
        $this->blog = new WordPress($this->lab->options->quick ? 60 : 200, cachesPages: true);
        $this->blog->install($this->schema = Schema::create(server: $this->lab->untilTidied(DatabaseServer::start())));
        match ($part) {
            'drop-in' => Time::controlDuring($this->compareHits(...)),
            'costs' => $this->costs()->time(),
            'instructions' => $this->costs()->countInstructions(),
        };
    }

    private function compareHits(): void
    {
        $sites = [$this->site(['selectcache.pages' => 1], hasDropIn: true), $this->site(null)];
        $peer = new NginxCache($sites[1]->web, self::TTL);
        $this->lab->untilTidied($peer->web);
        $withoutTimes = static fn (string $page): string
            => preg_replace('~<(time|pubDate|lastBuildDate)\b.*?</\1>~s', '', $page);
        $contest = new Contest($sites[0]->web, $sites[1]->web, $peer, self::SECONDS_PER_REQUEST, $withoutTimes);
        $this->drive($contest, $sites, $this->lab->options->visits ?? ($this->lab->options->quick ? 300 : 2000));

        $this->report->table('The mix', $rows = $contest->rows);
        if ($this->lab->options->explain) {
            arsort($contest->losses);
            $this->report->ranking('Misses where nginx hit', array_slice($contest->losses, 0, 15));
        }
        $share = $rows[Contest::OURS]['hits'] / $rows[Contest::PEER]['hits'];
        $this->report->atLeast(75, "hits, % of nginx's", 100 * $share);
        $this->report->atMost(0, 'stale or foreign pages', count($contest->differences));
        if ($contest->differences !== []) {
            throw new \RuntimeException($contest->differences[0]);
        }
    }

    /**
     * Besides anonymous readers, 3 requests in 100 are pages for an author who is logged in, and 1 in 200 a comment.
     * Another author's login, another comment and an edit come in turn, and are not counted.
     *
     * @param list<Site> $sites
     */
    private function drive(Contest $contest, array $sites, int $requests): void
    {
        $dice = new Dice();
        $paths = $this->blog->paths();
        array_splice($paths, 20, 0, ['/?feed=rss2', '/?p=99999']);
        $audience = new Audience($contest, $dice, $paths);
        $writes = array_merge(...array_map(null, ...array_values($this->blog->writes(8))));
        $author = Visitor::browser($dice);
        $contest->visit($author, '/wp-login.php', $this->blog->loginForm());
        for ($number = 1; $number < $requests; $number++) {
            if ($number % self::REQUESTS_PER_CRON === 0) {
                Progress::show("Request $number of $requests");
                array_map(static fn (Site $site): string => $site->fetch('/wp-cron.php'), $sites);
            }
            if ($number % self::REQUESTS_PER_WRITE === 0) {
                array_map($writes[(intdiv($number, self::REQUESTS_PER_WRITE) - 1) % count($writes)], $sites);
            }
            match (true) {
                $number % 200 === 150 => $contest->visit($audience->anyone(), '/wp-comments-post.php', [
                    'comment_post_ID' => 40,
                    'author' => "Reader $number",
                    'email' => "reader$number@blog.invalid",
                    'comment' => $dice->words(8),
                    'wp-comment-cookies-consent' => 'yes',
                ]),
                $number % 33 === 0 => $contest->visit($author, $paths[$dice->rank(count($paths)) - 1]),
                default => $audience->read(),
            };
        }
    }

    private function costs(): Costs
    {
        return new Costs($this->lab, $this->report, [
            Costs::PLAIN => $this->site(null),
            Costs::QUERIES => $this->site([]),
            Costs::NOTED => $this->site(['selectcache.pages' => 1]),
            Costs::STORED => $this->site(['selectcache.pages' => 1], hasDropIn: true),
            // A worker gives memory back while it serves hits, and its next render would pay for that.
            Costs::HIT => $this->site(['selectcache.pages' => 1], hasDropIn: true),
        ]);
    }

    /** @param ?array<string, scalar> $ini null is without the extension */
    private function site(?array $ini, bool $hasDropIn = false): Site
    {
        $ini = $ini === null ? null : $ini + $this->lab->options->ini + [
            'selectcache.servers' => CacheServer::addresses($this->lab->cacheServers(2)),
            'selectcache.ttl' => self::TTL,
            'selectcache.timeout_ms' => 5000,
            'selectcache.log' => '',
            'bench.drop_in' => (int) $hasDropIn,
            'opcache.file_cache' => Scratch::folder(),
        ];
        $site = new Site($this->blog, $this->schema->copy('copy' . ++$this->copies), $ini);
        $this->lab->serving($site->web);

        return $site;
    }
}
