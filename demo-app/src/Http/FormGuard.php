<?php

declare(strict_types=1);

namespace Shop\Http;

/**
 * Refuses posts from other sites. A form repeats a random cookie that another site cannot read. Sites on other
 * ports of this host share its cookies, so the browser's word on where the post comes from is checked as well.
 */
final class FormGuard
{
    private const NAME = 'token';

    private ?string $issued = null;

    public function __construct(private readonly Request $request)
    {
    }

    /** For a form's hidden field. */
    public function token(): string
    {
        return $this->knownToken() ?? $this->issued ??= bin2hex(random_bytes(16));
    }

    /** @return list<string> */
    public function headers(): array
    {
        return $this->issued === null ? [] : [Response::cookie(self::NAME, $this->issued)];
    }

    public function allowsPost(): bool
    {
        $token = $this->knownToken();

        return $token !== null
            && hash_equals($token, $this->request->text(self::NAME))
            && ($this->request->fetchSite() ?? 'same-origin') === 'same-origin';
    }

    private function knownToken(): ?string
    {
        $cookie = $this->request->cookie(self::NAME);

        return preg_match('/^[0-9a-f]{32}$/D', $cookie) ? $cookie : null;
    }
}
