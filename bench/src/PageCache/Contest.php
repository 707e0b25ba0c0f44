<?php

declare(strict_types=1);

namespace Bench\PageCache;

use Harness\Response;
use Harness\Time;
use Harness\WebServer;

/**
 * Two copies of a site get the same requests: one has the page cache, and the other is behind nginx's. A hit of
 * either is compared with what the second copy renders for that visitor now. The time moves by a step with each
 * request, so the counts do not depend on the machine's speed.
 */
final class Contest
{
    public const OURS = 'selectcache';
    public const PEER = "nginx's fastcgi_cache";

    /** @var array<string, array{requests: int, hits: int, 'stale or foreign': int}> */
    public array $rows;

    /** @var array<string, int> why the page cache missed where nginx hit */
    public array $losses = [];

    /** @var list<string> where each wrong page of the page cache differs */
    public array $differences = [];

    private readonly int $start;
    private float $now = 0;
    private float $moved = 0;

    /** @param \Closure(string): string $comparable takes out of a page what differs from one render to the next */
    public function __construct(
        private readonly WebServer $cached,
        private readonly WebServer $plain,
        private readonly NginxCache $peer,
        private readonly float $step,
        private readonly \Closure $comparable,
    ) {
        $counts = ['requests' => 0, 'hits' => 0, 'stale or foreign' => 0];
        $this->rows = [self::OURS => $counts, self::PEER => $counts];
        $this->start = hrtime(true);
    }

    /**
     * @param ?array<string, mixed> $form posted, if given
     * @param string $clickId ends the address. WordPress copies it into some links, which a hit has without it.
     * @return array<string, Response>
     */
    public function visit(Visitor $visitor, string $path, ?array $form = null, string $clickId = ''): array
    {
        $ours = $visitor->fetch(self::OURS, $this->cached->url . $path . $clickId, $form);
        $peers = $visitor->fetch(self::PEER, $this->peer->web->url . $path . $clickId, $form);
        $isHit = [
            self::OURS => $ours->header('X-SelectCache') === 'hit',
            self::PEER => $peers->header('X-Cache') === 'HIT',
        ];
        $needsRender = $isHit[self::PEER] || ($isHit[self::OURS] && $clickId !== '');
        $right = $needsRender ? $visitor->fetch(self::PEER, $this->plain->url . $path, $form) : $peers;
        if (max($ours->status, $right->status) >= 500) {
            throw new \RuntimeException("$path answered $ours->status with the page cache, and $right->status without");
        }
        foreach ($responses = [self::OURS => $ours, self::PEER => $peers] as $name => $response) {
            $difference = $isHit[$name] ? $this->difference($response, $right) : null;
            $this->rows[$name]['requests']++;
            $this->rows[$name]['hits'] += (int) $isHit[$name];
            $this->rows[$name]['stale or foreign'] += (int) ($difference !== null);
            if ($difference !== null && $name === self::OURS) {
                $this->differences[] = "$path $difference";
            }
        }
        if ($isHit[self::PEER] && !$isHit[self::OURS]) {
            $reason = (string) $ours->header('X-SelectCache');
            $this->losses[$reason] = ($this->losses[$reason] ?? 0) + 1;
        }
        $this->passTime();

        return $responses;
    }

    private function difference(Response $response, Response $right): ?string
    {
        [$shown, $expected] = array_map(
            fn (Response $one): string => "$one->status {$one->header('Location')}\n" . ($this->comparable)($one->body),
            [$response, $right],
        );
        $start = max(0, strspn($shown ^ $expected, "\0") - 60);

        return $shown === $expected
            ? null
            : sprintf('shows "%s" in place of "%s"', substr($shown, $start, 160), substr($expected, $start, 160));
    }

    /** The time also goes on by itself. Where it has run ahead, nginx's entries age by as much. */
    private function passTime(): void
    {
        $reached = $this->moved + (hrtime(true) - $this->start) / 1e9;
        $this->now = max($this->now + $this->step, $reached);
        Time::advance($this->now - $reached);
        $this->moved += $this->now - $reached;
        $this->peer->expire($this->now);
    }
}
