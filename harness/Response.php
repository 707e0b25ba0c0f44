<?php

declare(strict_types=1);

namespace Harness;

/** An HTTP response. Redirects are not followed. */
final class Response
{
    /** @param list<string> $headerLines */
    private function __construct(
        public readonly int $status,
        public readonly array $headerLines,
        public readonly string $body,
    ) {
    }

    /**
     * @param ?array<string, mixed> $form posted, if given
     * @param list<string> $headers
     */
    public static function fetch(string $url, ?array $form = null, array $headers = []): self
    {
        $options = ['header' => $headers, 'ignore_errors' => true, 'follow_location' => 0, 'timeout' => 600];
        if ($form !== null) {
            $options['header'][] = 'Content-Type: application/x-www-form-urlencoded';
            $options += ['method' => 'POST', 'content' => http_build_query($form)];
        }
        $stream = @fopen($url, 'r', context: stream_context_create(['http' => $options]))
            ?: throw new \RuntimeException(error_get_last()['message']);
        $lines = stream_get_meta_data($stream)['wrapper_data'];

        return new self((int) explode(' ', $lines[0])[1], array_slice($lines, 1), stream_get_contents($stream));
    }

    /** From all the bytes that answered a request of HTTP/1.0. */
    public static function parse(string $bytes): self
    {
        [$head, $body] = explode("\r\n\r\n", $bytes, 2) + [1 => ''];
        $lines = explode("\r\n", $head);

        return new self((int) explode(' ', $lines[0])[1], array_slice($lines, 1), $body);
    }

    public function header(string $name): ?string
    {
        foreach ($this->headerLines as $line) {
            if (stripos($line, "$name:") === 0) {
                return trim(substr($line, strlen("$name:")));
            }
        }

        return null;
    }

    public function json(): mixed
    {
        return json_decode($this->body, true) ?? throw new \RuntimeException("Not JSON ($this->status): $this->body");
    }
}
