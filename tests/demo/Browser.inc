<?php

namespace DemoTest;

use Harness\{Cleanup, Process, Programs, Scratch, Wait};

/** A headless Chromium that can reach 127.0.0.1 only, driven over WebDriver. */
final class Browser
{
    private string $endpoint;

    public function __construct(private readonly string $site)
    {
        $port = Scratch::port();
        $home = Scratch::folder();
        $environment = ['HOME' => $home, 'TMPDIR' => $home];
        $driver = new Process([Programs::installed('chromedriver'), "--port=$port"], $environment);
        $driver->waitForListener("tcp://127.0.0.1:$port");
        $this->endpoint = "http://127.0.0.1:$port/session";
        $flags = [
            '--headless', '--no-sandbox', '--disable-gpu', '--disable-dev-shm-usage', '--hide-scrollbars',
            '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
            // Over a pipe, Chromium ends when its driver does.
            '--remote-debugging-pipe',
        ];
        $wishes = ['goog:chromeOptions' => ['args' => $flags], 'goog:loggingPrefs' => ['browser' => 'WARNING']];
        $this->endpoint .= '/' . $this->send('', ['capabilities' => ['alwaysMatch' => $wishes]])['sessionId'];
        Cleanup::add(fn () => $this->send('', [], 'DELETE'));
        $this->send('/timeouts', ['implicit' => 60_000]);
        $this->resize(1280, 800);
    }

    public function resize(int $width, int $height): void
    {
        $metrics = ['width' => $width, 'height' => $height, 'deviceScaleFactor' => 1, 'mobile' => false];
        $this->send('/goog/cdp/execute', ['cmd' => 'Emulation.setDeviceMetricsOverride', 'params' => $metrics]);
    }

    public function open(string $path): void
    {
        $this->send('/url', ['url' => $this->site . $path]);
    }

    public function click(string $selector): void
    {
        $this->send("/element/{$this->find($selector)}/click", []);
    }

    /** Clicks, and waits for the page that follows. */
    public function follow(string $selector): void
    {
        $this->evaluate('window.isOldPage = true');
        $this->click($selector);
        Wait::until(fn () => $this->evaluate('!window.isOldPage && document.readyState === "complete"'), 'a new page');
    }

    public function type(string $selector, string $text): void
    {
        $this->send("/element/{$this->find($selector)}/clear", []);
        $this->send("/element/{$this->find($selector)}/value", ['text' => $text]);
    }

    /** Only what is visible. */
    public function text(string $selector): string
    {
        return $this->send("/element/{$this->find($selector)}/text", null, 'GET');
    }

    public function evaluate(string $expression): mixed
    {
        return $this->send('/execute/sync', ['script' => "return $expression", 'args' => []]);
    }

    /** Script errors, refused and missing resources since the last call. */
    public function complaints(): array
    {
        return array_column($this->send('/se/log', ['type' => 'browser']), 'message');
    }

    public function png(): string
    {
        return base64_decode($this->send('/screenshot', null, 'GET'));
    }

    private function find(string $selector): string
    {
        return current($this->send('/element', ['using' => 'css selector', 'value' => $selector]));
    }

    private function send(string $path, ?array $body, string $method = 'POST'): mixed
    {
        $request = curl_init($this->endpoint . $path);
        curl_setopt_array($request, [CURLOPT_RETURNTRANSFER => true, CURLOPT_PROXY => '']);
        curl_setopt($request, CURLOPT_CUSTOMREQUEST, $method);
        if ($body !== null) {
            curl_setopt($request, CURLOPT_POSTFIELDS, json_encode((object) $body));
        }
        $value = json_decode(curl_exec($request), true)['value'];

        return isset($value['error']) ? throw new \RuntimeException("$path: {$value['message']}") : $value;
    }
}
