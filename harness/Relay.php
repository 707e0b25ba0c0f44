<?php

declare(strict_types=1);

namespace Harness;

/** A TCP relay in front of a server on this host, which can be told to go wrong as networks and servers do. */
final class Relay
{
    public const SOUND = 'sound';
    /** Nothing gets through, and nobody is told. */
    public const CUT_OFF = 'cut off';
    /** Clients lose their connections. The server does not notice. */
    public const HANGING_UP = 'hanging up';
    /** Replies are held back until the client asks again. */
    public const LATE = 'late';
    public const SLOW = 'slow';
    public const DRIPPING = 'dripping';
    public const GARBAGE = 'sending garbage';
    public const TRUNCATING = 'truncating replies';
    public const REPEATING = 'repeating replies';
    public const DAMAGING = 'damaging values';
    public const OVERSIZED = 'announcing huge values';

    public readonly int $port;
    public readonly string $address;

    private readonly PhpProcess $php;

    public function __construct(int $serverPort)
    {
        $this->port = Scratch::port();
        $this->address = "127.0.0.1:$this->port";
        $this->php = PhpProcess::withoutExtension();
        $this->php->run('$loop = new Harness\RelayLoop(...$ports)', ['ports' => [$this->port, $serverPort]]);
        $this->php->begin('$loop->run(Harness\Relay::SOUND)');
    }

    /**
     * The schema's login by way of this relay, which must lead to its server.
     *
     * @return array{string, string, string}
     */
    public function divert(Schema $schema): array
    {
        return str_replace("port={$schema->server->port}", "port=$this->port", $schema->login());
    }

    /** New connections go to this server from now on, as after a failover. Those that are open stay. */
    public function leadTo(int $serverPort): void
    {
        $this->php->begin('$loop->serverPort = $port; $loop->run(Harness\Relay::SOUND)', ['port' => $serverPort]);
        $this->php->finish();
    }

    /** Returns once the mode is in force. */
    public function become(string $mode): void
    {
        $this->php->begin('$loop->run($mode)', ['mode' => $mode]);
        $this->php->finish();
    }
}
