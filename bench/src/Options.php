<?php

declare(strict_types=1);

namespace Bench;

use InvalidArgumentException;

/** The command line. */
final class Options
{
    private const URL = '~^https?://[^/\s]+/?$~iD';

    /** @var array<string, list<string>> the suites to run, each with the parts that were named */
    public array $suites = [];
    public bool $quick = false;
    public bool $explain = false;
    public bool $wantsHelp = false;
    public ?string $url = null;
    public ?string $trace = null;
    public ?string $otherBuild = null;
    public ?string $shownPath = null;
    public ?int $visits = null;

    /** @var array<string, string> settings for this build's extension */
    public array $ini = [];

    /**
     * @param list<string> $arguments
     * @throws InvalidArgumentException
     */
    public static function parse(array $arguments): self
    {
        $options = new self();
        $suite = null;
        while (($argument = array_shift($arguments)) !== null) {
            [$word, $value] = explode('=', $argument, 2) + [1 => null];
            $name = strtolower(rtrim($argument, ',%'));
            if (in_array($name, $suite?->parts() ?? [], true)) {
                $options->suites[$suite->value][] = $name;
            } elseif (Suite::tryFrom($name) !== null) {
                $suite = Suite::from($name);
                $options->suites[$name] ??= [];
            } elseif (in_array($word, ['--url', '--trace', '--against', '--set', '--show', '--visits'], true)) {
                $options->takeValue($word, $value ?? array_shift($arguments) ?? '');
            } else {
                $options->takeSwitch($argument);
            }
        }
        $options->settleSuites();

        return $options;
    }

    public static function usage(): string
    {
        $suites = '';
        foreach (Suite::cases() as $suite) {
            $parts = $suite->parts() === [] ? '' : ' (parts: ' . implode(' ', $suite->parts()) . ')';
            $suites .= sprintf("  %-10s %s\n", $suite->value, $suite->summary() . $parts);
        }

        return <<<TEXT
            Usage: ./run bench [OPTION...] [SUITE [PART...]]...

            $suites
              --quick           less data and short rounds, so the figures are rough; "trips" only counts
              --explain         for an application, list the statements that still reach the database, or its trips
              --show TEXT       in "trips", print every trip of the last request whose path has that text
              --visits NUMBER   in "trips", the visits of each measurement; three times as many come first.
                                In "wordpress drop-in", the requests of the mix.
              --set NAME=VALUE  give this build a setting, such as selectcache.ttl=60; it may be repeated
              --url URL         run "pages" against a shop that is up, whose database SHOP_DSN, SHOP_USER and
                                SHOP_PASSWORD name
              --against FOLDER  run "builds", "faults" or "trips" against the selectcache.so and selectcached there
              --trace FILE      give "server misses" a trace of big-endian 32-bit keys, plain or in xz

            TEXT;
    }

    private function takeSwitch(string $argument): void
    {
        match ($argument) {
            '--quick' => $this->quick = true,
            '--explain' => $this->explain = true,
            '--help', '-h' => $this->wantsHelp = true,
            default => throw new InvalidArgumentException("\"$argument\" is neither a suite nor an option."),
        };
    }

    private function takeValue(string $option, string $value): void
    {
        [$isValid, $need] = match ($option) {
            '--url' => [preg_match(self::URL, $value), 'the address of a shop, such as http://127.0.0.1:8080'],
            '--trace' => [is_file($value), 'a file that exists'],
            '--set' => [preg_match('/^selectcache\.\w+=/', $value), 'a setting, such as selectcache.ttl=60'],
            '--show' => [$value !== '', 'a part of a path'],
            '--visits' => [ctype_digit($value) && $value > 0, 'a number above 0'],
            '--against' => [
                is_file("$value/selectcache.so") && is_executable("$value/selectcached"),
                'a folder with selectcache.so and selectcached',
            ],
        };
        if (!$isValid) {
            throw new InvalidArgumentException("$option needs $need.");
        }
        match ($option) {
            '--url' => $this->url = rtrim($value, '/'),
            '--trace' => $this->trace = $value,
            '--against' => $this->otherBuild = realpath($value),
            '--set' => $this->ini[strstr($value, '=', true)] = substr(strstr($value, '='), 1),
            '--show' => $this->shownPath = $value,
            '--visits' => $this->visits = (int) $value,
        };
    }

    private function settleSuites(): void
    {
        $compares = isset($this->suites[Suite::Faults->value]) || isset($this->suites[Suite::Trips->value]);
        if ($this->otherBuild !== null && !$compares) {
            $this->suites[Suite::Builds->value] = [];
        } elseif ($this->otherBuild === null && isset($this->suites[Suite::Builds->value])) {
            throw new InvalidArgumentException('The suite "builds" needs --against.');
        }
        $usual = array_diff(array_column(Suite::cases(), 'value'), [Suite::Soak->value, Suite::Builds->value]);
        $this->suites = $this->suites ?: array_fill_keys($this->url === null ? $usual : [Suite::Pages->value], []);
        if ($this->url !== null && array_keys($this->suites) !== [Suite::Pages->value]) {
            throw new InvalidArgumentException('Only the suite "pages" can run against --url.');
        }
    }
}
