<?php

declare(strict_types=1);

namespace Bench;

/** The command line. */
final class Options
{
    /** @var array<string, list<string>> the suites to run, each with its arguments */
    public array $suites = [];
    public bool $quick = false;
    public bool $wantsHelp = false;
    public ?string $url = null;

    /**
     * @param list<string> $arguments
     * @throws \InvalidArgumentException
     */
    public static function parse(array $arguments): self
    {
        $options = new self();
        $current = null;
        while (($argument = array_shift($arguments)) !== null) {
            if ($suite = Suite::tryFrom(strtolower(rtrim($argument, ',')))) {
                $current = $suite;
                $options->suites[$suite->value] ??= [];
            } elseif ($argument === '--quick') {
                $options->quick = true;
            } elseif ($argument === '--url' || str_starts_with($argument, '--url=')) {
                $url = $argument === '--url' ? array_shift($arguments) : substr($argument, strlen('--url='));
                $options->url = self::checkedUrl($url ?? '');
            } elseif ($current?->isScript()) {
                $options->suites[$current->value][] = $argument;
            } elseif ($argument === '--help' || $argument === '-h') {
                $options->wantsHelp = true;
            } else {
                throw new \InvalidArgumentException("\"$argument\" is neither a suite nor an option.");
            }
        }
        $options->suites = $options->suites ?: $options->defaultSuites();
        if ($options->url !== null && array_keys($options->suites) !== [Suite::Pages->value]) {
            throw new \InvalidArgumentException('Only the suite "pages" can run against --url.');
        }

        return $options;
    }

    public static function usage(): string
    {
        $line = static fn (Suite $suite): string => sprintf("  %-10s %s\n", $suite->value, $suite->summary());
        $suites = implode(array_map($line, Suite::cases()));

        return <<<TEXT
            Usage: ./run bench [--quick] [--url URL] [SUITE [ARGUMENT...]]...

            $suites
              --quick    a tenth of the data and one short round: it shows that things work, not how fast
              --url URL  run "pages" against a shop that is up; SHOP_DSN, SHOP_USER and SHOP_PASSWORD name its database

            Arguments after server, follower or wordpress go to that suite.

            TEXT;
    }

    /** @return array<string, list<string>> */
    private function defaultSuites(): array
    {
        $names = $this->url === null ? array_column(Suite::cases(), 'value') : [Suite::Pages->value];

        return array_fill_keys(array_diff($names, [Suite::Soak->value]), []);
    }

    private static function checkedUrl(string $url): string
    {
        return preg_match('~^https?://[^/\s]+/?$~iD', $url)
            ? rtrim($url, '/')
            : throw new \InvalidArgumentException('--url needs the address of a shop, such as http://127.0.0.1:8080.');
    }
}
