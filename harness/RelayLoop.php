<?php

declare(strict_types=1);

namespace Harness;

/** The inside of a Relay, in its own process. */
final class RelayLoop
{
    private const PAUSE_MICROSECONDS = 20_000;

    /** @var resource */
    private $listener;
    /** @var resource readable when the next step of this PhpProcess has arrived */
    private $steps;
    /** @var array<int, \stdClass> each with a client, a server, and the reply bytes that are held back */
    private array $pairs = [];
    /** @var list<resource> connections that the server should believe to be alive */
    private array $orphans = [];

    public function __construct(int $port, public int $serverPort)
    {
        stream_context_set_default(['socket' => ['tcp_nodelay' => true]]);
        $this->listener = stream_socket_server("tcp://127.0.0.1:$port");
        $this->steps = fopen('php://fd/3', 'r');
    }

    /** Relays until it is given another step. */
    public function run(string $mode): void
    {
        while (true) {
            if ($mode === Relay::HANGING_UP) {
                array_push($this->orphans, ...array_column($this->pairs, 'server'));
                array_map(fclose(...), array_column($this->pairs, 'client'));
                $this->pairs = [];
            }
            $ready = [$this->steps, $this->listener];
            array_push($ready, ...array_column($this->pairs, 'client'), ...array_column($this->pairs, 'server'));
            stream_select($ready, $writable, $broken, $mode === Relay::DRIPPING ? 0 : 60, self::PAUSE_MICROSECONDS);
            if (in_array($this->steps, $ready, true)) {
                return;
            }
            $this->pairs = array_filter($this->pairs, fn ($pair) => $this->relay($pair, $ready, $mode));
            if (in_array($this->listener, $ready, true)) {
                $this->accept($mode);
            }
        }
    }

    private function accept(string $mode): void
    {
        $client = stream_socket_accept($this->listener);
        $server = $mode === Relay::HANGING_UP ? false : @stream_socket_client("tcp://127.0.0.1:$this->serverPort");
        if ($server !== false) {
            $this->pairs[] = (object) ['client' => $client, 'server' => $server, 'held' => ''];
        }
    }

    /**
     * False once the pair is to be closed.
     *
     * @param list<resource> $ready
     */
    private function relay(\stdClass $pair, array $ready, string $mode): bool
    {
        $receive = static fn ($socket) => in_array($socket, $ready, true)
            ? (string) stream_socket_recvfrom($socket, 1 << 16)
            : null;
        [$request, $reply] = [$receive($pair->client), $receive($pair->server)];
        if ($request === '' || $reply === '') {
            return false;
        }
        if ($mode === Relay::CUT_OFF) {
            return true;
        }
        @fwrite($pair->server, $request ?? '');
        if ($mode === Relay::SLOW && $reply !== null) {
            usleep(self::PAUSE_MICROSECONDS);
        }
        $pair->held .= $reply === null ? '' : self::spoil($reply, $mode);
        $count = match ($mode) {
            Relay::LATE => $request === null ? 0 : strlen($pair->held),
            Relay::DRIPPING => 1,
            default => strlen($pair->held),
        };
        @fwrite($pair->client, substr($pair->held, 0, $count));
        $pair->held = substr($pair->held, $count);

        return $reply === null || $mode !== Relay::TRUNCATING;
    }

    private static function spoil(string $reply, string $mode): string
    {
        return match ($mode) {
            Relay::GARBAGE => str_repeat(hash('sha512', $reply, true), 8),
            Relay::TRUNCATING => substr($reply, 0, intdiv(strlen($reply), 2)),
            Relay::REPEATING => $reply . $reply,
            Relay::DAMAGING => preg_replace_callback('/(VA \d\d.*\r\n[\s\S]{9})([\s\S])/', self::flip(...), $reply),
            Relay::OVERSIZED => preg_replace('/^VA \d+/m', 'VA 99999999999', $reply),
            default => $reply,
        };
    }

    /** @param array{string, string, string} $match */
    private static function flip(array $match): string
    {
        return $match[1] . ~$match[2];
    }
}
