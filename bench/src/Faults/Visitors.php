<?php

declare(strict_types=1);

namespace Bench\Faults;

/** Reads of rows that nobody writes, and writes to other rows, at steady rates whether or not they are answered. */
final class Visitors
{
    public const SAMPLES_PER_SECOND = 4;

    private const PAGES_PER_SECOND = 100;
    private const WRITES_PER_SECOND = 20;
    private const MOST_UNANSWERED = 200;

    /** Pages of reads that were not answered with 200, or not sent because too many were waiting. */
    public int $failedPages = 0;

    /** @var array<int, array{socket: resource, isRead: bool, reply: string}> */
    private array $unanswered = [];

    private int $turn = 0;
    private int $reads = 0;

    public function __construct(private readonly Site $site)
    {
    }

    /** @return list<array{reads: int, selects: int}> what was answered, and what reached the database, over time */
    public function run(int $seconds): array
    {
        $samples = [];
        $start = hrtime(true) / 1e9;
        $selects = $this->site->selects();
        $this->reads = 0;
        foreach (range(1, $seconds * self::PAGES_PER_SECOND) as $page) {
            $this->send(Site::quietRead(++$this->turn), isRead: true);
            if ($this->turn % (self::PAGES_PER_SECOND / self::WRITES_PER_SECOND) === 0) {
                $this->send(Site::busyWrite($this->turn));
            }
            $this->receiveUntil($start + $page / self::PAGES_PER_SECOND);
            if ($page % (self::PAGES_PER_SECOND / self::SAMPLES_PER_SECOND) === 0) {
                [$before, $selects] = [$selects, $this->site->selects()];
                $samples[] = ['reads' => $this->reads, 'selects' => $selects - $before];
                $this->reads = 0;
            }
        }

        return $samples;
    }

    /** Does not wait for the answer. */
    public function send(string $path, bool $isRead = false): void
    {
        if ($isRead && count($this->unanswered) >= self::MOST_UNANSWERED) {
            $this->failedPages++;

            return;
        }
        $socket = @stream_socket_client("tcp://127.0.0.1:{$this->site->web->port}")
            ?: throw new \RuntimeException('nginx takes no connection');
        fwrite($socket, "GET $path HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n");
        stream_set_blocking($socket, false);
        $this->unanswered[(int) $socket] = ['socket' => $socket, 'isRead' => $isRead, 'reply' => ''];
    }

    private function receiveUntil(float $end): void
    {
        do {
            $microseconds = (int) max(0, ($end - hrtime(true) / 1e9) * 1e6);
            $ready = array_column($this->unanswered, 'socket');
            $ready === [] ? usleep($microseconds) : stream_select($ready, $writable, $broken, 0, $microseconds);
            array_map($this->receive(...), $ready);
        } while ($microseconds > 0);
    }

    /** @param resource $socket */
    private function receive($socket): void
    {
        $this->unanswered[(int) $socket]['reply'] .= stream_get_contents($socket);
        if (!feof($socket)) {
            return;
        }
        ['isRead' => $isRead, 'reply' => $reply] = $this->unanswered[(int) $socket];
        unset($this->unanswered[(int) $socket]);
        if ($isRead && str_starts_with($reply, 'HTTP/1.1 200')) {
            $this->reads += Site::READS_PER_PAGE;
        } elseif ($isRead) {
            $this->failedPages++;
        }
    }
}
