<?php

namespace ServerTest;

use Harness\CacheServer;
use Random\{Engine\Mt19937, Randomizer};

/**
 * One server's side of a differential test. CAS values differ between servers, so a reply shows each as
 * the order in which it first appeared, and a request names one by that number.
 */
final class Conversation
{
    private const NO_OP = 0x0a;

    private $connection;
    private array $casValues = [];
    /** Not mt_rand(), or the requests would depend on the length of a server's CAS values. */
    private readonly Randomizer $splits;

    public function __construct(CacheServer $server)
    {
        $this->splits = new Randomizer(new Mt19937(1));
        $this->connection = $server->connect();
        socket_set_option(socket_import_stream($this->connection), SOL_TCP, TCP_NODELAY, 1);
    }

    /** In a request, {cas} is the latest CAS value seen, and {older} the one before. */
    public function text(string $requests): string
    {
        $this->send(strtr($requests, ['{cas}' => $this->recentCas(1), '{older}' => $this->recentCas(2)]) . "mn\r\n");
        for ($reply = ''; ($line = fgets($this->connection)) !== "MN\r\n" && $line !== false;) {
            if (preg_match('/^(VALUE \S+ \d+ \d+ |(?:VA|HD)\b.*? c)([1-9]\d*)(.*)/s', $line, $parts)) {
                $line = $parts[1] . $this->label($parts[2]) . $parts[3];
            }
            // The two clocks do not tick at the same moment.
            $rounded = fn ($ttl) => ' t~' . round($ttl[1] / 1000);
            $reply .= preg_replace('/ l\d+/', ' l~', preg_replace_callback('/ t(\d+)/', $rounded, $line));
        }

        return $reply;
    }

    /** @param list<array{int, string, string, string, int}> $packets opcode, extras, key, value, CAS age or 0 */
    public function binary(array $packets): string
    {
        $bytes = '';
        foreach ([...$packets, [self::NO_OP, '', '', '', 0]] as $opaque => [$opcode, $extras, $key, $value, $age]) {
            $body = $extras . $key . $value;
            $cas = $age ? $this->recentCas($age) : 0;
            $bytes .= pack('CCnCx3NNJ', 0x80, $opcode, strlen($key), strlen($extras), strlen($body), $opaque, $cas);
            $bytes .= $body;
        }
        $this->send($bytes);
        $reply = '';
        while (strlen($header = stream_get_contents($this->connection, 24)) === 24) {
            [$opcode, $length, $cas] = array_values(unpack('x/Copcode/@8/Nlength/@16/Jcas', $header));
            $body = $length ? stream_get_contents($this->connection, $length) : '';
            $reply .= bin2hex(substr($header, 0, 16)) . ' ' . ($cas ? $this->label($cas) : 0) . " $body\n";
            if ($opcode === self::NO_OP) {
                break;
            }
        }

        return $reply;
    }

    private function send(string $bytes): void
    {
        for ($offset = 0; $offset < strlen($bytes); $offset += $length) {
            $length = $this->splits->getInt(1, $this->splits->getInt(0, 1) ? 12 : strlen($bytes));
            fwrite($this->connection, substr($bytes, $offset, $length));
        }
    }

    private function label(int $cas): string
    {
        return '#' . ($this->casValues[$cas] ??= count($this->casValues));
    }

    private function recentCas(int $age): int
    {
        return array_key_first(array_slice($this->casValues, -$age, 1, true)) ?? PHP_INT_MAX;
    }
}
