<?php

declare(strict_types=1);

namespace Shop\Data;

use function SelectCache\memoize;
use function Shop\show;

/** Parts of pages that are kept as HTML, until a write changes a row that they show. */
final class Fragments
{
    /** @param ?string $site tells shops that share a namespace apart; with null, nothing is kept */
    public function __construct(private readonly ?string $site = null, private readonly ?QueryLog $log = null)
    {
    }

    /**
     * @param string $name all that the fragment depends on besides the database
     * @param callable(): array<string, mixed> $read gives the template's variables; its queries must run inside it
     */
    public function render(string $name, string $template, callable $read): string
    {
        $render = static function () use ($template, $read): string {
            $variables = $read();
            ob_start();
            show($template, $variables);

            return ob_get_clean();
        };
        if ($this->site === null) {
            return $render();
        }
        $html = memoize("$this->site $name", $render);
        $this->log?->recordLastFragment($name);

        return $html;
    }
}
