<?php

declare(strict_types=1);

namespace SelectCache\Tool;

/** The whole of the user's terminal, for as long as this object lives. */
final class Terminal
{
    /**
     * A shell sets the terminal up, and puts it back when its pipe from this process closes. So that happens however
     * this process ends, even by SIGKILL.
     */
    private const KEEPER = <<<'SH'
        trap '' HUP INT QUIT TERM TTOU
        saved=$(stty -g) && stty -icanon -echo -isig min 1 time 0 || exit
        printf '\033[?1049h\033[?25l\033[?7l'
        echo >&4
        read -r _ <&3
        printf '\033[m\033[?7h\033[?25h\033[?1049l'
        stty "$saved"
        SH;

    private const KEYS = [
        'A' => 'up', 'B' => 'down', 'C' => 'right', 'D' => 'left', 'Z' => 'left', '5~' => 'page up',
        '6~' => 'page down', 'H' => 'home', '1~' => 'home', 'F' => 'end', '4~' => 'end',
        'k' => 'up', 'j' => 'down', "\t" => 'right', ' ' => 'page down', "\n" => 'enter', "\e" => 'escape',
        "\x03" => 'q', "\x1c" => 'q', 'Q' => 'q',
    ];

    /**
     * @param resource $keeper
     * @param array<int, resource> $pipes
     */
    private function __construct(private $keeper, private readonly array $pipes)
    {
    }

    /** Null unless the output is a terminal that can be drawn on, and the keys come from one. */
    public static function open(): ?self
    {
        $isAble = stream_isatty(STDIN) && stream_isatty(STDOUT) && getenv('TERM') !== 'dumb'
            && function_exists('proc_open') && function_exists('shell_exec');
        if (!$isAble) {
            return null;
        }
        $keeper = proc_open(self::KEEPER, [3 => ['pipe', 'r'], 4 => ['pipe', 'w']], $pipes);
        if ($keeper === false || fgets($pipes[4]) === false) {
            return null;
        }
        if (function_exists('pcntl_signal')) {
            pcntl_async_signals(true);
            pcntl_signal(SIGWINCH, static fn (): bool => true);
            // So that the terminal is back before the user's shell prompts.
            pcntl_signal(SIGTERM, static fn (): never => exit(128 + SIGTERM));
            pcntl_signal(SIGINT, static fn (): never => exit(128 + SIGINT));
        }

        return new self($keeper, $pipes);
    }

    public function __destruct()
    {
        array_map(fclose(...), $this->pipes);
        proc_close($this->keeper);
    }

    public static function hasColour(): bool
    {
        return (string) getenv('NO_COLOR') === '';
    }

    /** @return array{int, int} the height and the width */
    public function size(): array
    {
        [$height, $width] = sscanf((string) shell_exec('stty size 2>/dev/null'), '%d %d') ?: [0, 0];

        return [$height ?: 24, min($width ?: 80, 1000)];
    }

    /** @param list<Line> $lines one for each of its rows */
    public function draw(array $lines, int $width): void
    {
        $style = static fn (Line $line): string => "\e[K" . $line->styled($width, self::hasColour());
        echo "\e[H", implode("\r\n", array_map($style, $lines));
    }

    /** @return list<string> none if the time ran out or the size changed */
    public function keys(float $seconds): array
    {
        $ready = [STDIN];
        $none = null;
        if (!@stream_select($ready, $none, $none, 0, (int) (max(0, $seconds) * 1e6))) {
            return [];
        }
        $typed = (string) @fread(STDIN, 8192);
        preg_match_all('/\e[[O]([\d;]*[A-Za-z~])|(.)/s', $typed, $keys, PREG_SET_ORDER);
        $name = static fn (array $key): string => self::KEYS[end($key)] ?? end($key);

        return $typed === '' ? ['q'] : array_map($name, $keys);
    }
}
