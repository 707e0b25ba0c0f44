<?php

declare(strict_types=1);

namespace Bench\Applications;

use Harness\Process;
use Harness\Programs;
use Harness\Schema;
use Harness\Scratch;
use Harness\WebServer;

/** Debian's MediaWiki, served where it is installed, with linked articles. One request in 50 is an edit. */
final class MediaWiki implements Application
{
    private const FILES = '/usr/share/mediawiki';
    private const CATEGORIES = 5;

    /** What differs between copies: times, and the request's own id and report. */
    private const INCIDENTAL = '~<!--.*?-->|<script>.*?</script>|\d\d:\d\d(:\d\d)?|\b20\d{12}\b|\d+ \p{L}+ 20\d\d~s';

    private readonly Dice $dice;

    public function __construct(private readonly int $articles)
    {
        $this->dice = new Dice();
    }

    public function install(Schema $schema): void
    {
        if (!is_file(self::FILES . '/index.php')) {
            throw new \RuntimeException('apt install --no-install-recommends mediawiki');
        }
        $folder = Scratch::folder();
        self::maintain('install.php', [
            '--dbserver', "127.0.0.1:{$schema->server->port}", '--dbname', $schema->name, '--dbuser', $schema->user,
            '--dbpassfile', Scratch::file('password', $schema->password),
            '--passfile', Scratch::file('password', bin2hex(random_bytes(12))),
            '--confpath', $folder, '--skins', 'Vector', 'Workshop', 'Admin',
        ], ['MW_CONFIG_FILE' => "$folder/LocalSettings.php"]);

        file_put_contents("$folder/Template:Box.txt", '<div class="box">{{{1}}} at the [[Main Page|workshop]]</div>');
        for ($number = 1; $number <= $this->articles; $number++) {
            file_put_contents("$folder/Article $number.txt", $this->article($number));
        }
        $files = glob("$folder/*.txt");
        self::maintain('importTextFiles.php', ['--user', 'Admin', ...$files], self::environment($schema));
        self::maintain('refreshLinks.php', [], self::environment($schema));
        self::maintain('runJobs.php', [], self::environment($schema));
    }

    public function serve(Schema $copy, array $ini): WebServer
    {
        $settings = $ini + ['apc.shm_size' => '128M'];
        $environment = self::environment($copy);

        return WebServer::start(self::FILES, $settings, environment: $environment, extension: false);
    }

    public function homePath(): string
    {
        return self::path('Main_Page');
    }

    public function traffic(int $count): \Generator
    {
        for ($number = 1; $number < $count; $number++) {
            $title = 'Article_' . $this->dice->rank($this->articles);
            $text = $this->dice->words(5) . " $number";
            $path = match ($this->dice->between(1, 20)) {
                1, 2 => $this->homePath(),
                3 => self::path('Category:Shelf_' . $this->dice->between(1, self::CATEGORIES)),
                4 => self::path($title) . '&action=history',
                default => self::path($title),
            };
            // The edit and the view that checks it are two of the 50 requests.
            yield $number % 49 === 25
                ? static fn (Site $site): string => self::edit($site, $title, $text)
                : static fn (Site $site): string => preg_replace(self::INCIDENTAL, '', $site->fetch($path));
        }
    }

    private static function edit(Site $site, string $title, string $text): string
    {
        $form = ['action' => 'edit', 'title' => $title, 'appendtext' => "\n\n$text", 'format' => 'json'];
        $site->fetch('/api.php', $form + ['token' => '+\\']);

        return preg_replace(self::INCIDENTAL, '', $site->fetchShowing($text, self::path($title)));
    }

    private function article(int $number): string
    {
        $text = "{{Box|Article $number}}\n";
        foreach (range(1, 4) as $section) {
            $link = '[[Article ' . $this->dice->rank($this->articles) . ']]';
            $text .= "== Part $section ==\n{$this->dice->words(60)} $link {$this->dice->words(40)}\n";
        }

        return $text . '[[Category:Shelf ' . (1 + $number % self::CATEGORIES) . ']]';
    }

    private static function path(string $title): string
    {
        return "/index.php?title=$title";
    }

    /** @return array<string, string> */
    private static function environment(Schema $schema): array
    {
        return [
            'MW_CONFIG_FILE' => realpath(__DIR__ . '/../../applications/mediawiki/LocalSettings.php'),
            'WIKI_HOST' => Site::HOST,
            'WIKI_DATABASE' => "127.0.0.1:{$schema->server->port}",
            'WIKI_SCHEMA' => $schema->name,
            'WIKI_USER' => $schema->user,
            'WIKI_PASSWORD' => $schema->password,
            'WIKI_FOLDER' => Scratch::folder(),
        ];
    }

    /**
     * @param list<string> $arguments
     * @param array<string, string> $environment
     */
    private static function maintain(string $script, array $arguments, array $environment): void
    {
        Process::run([Programs::php(), self::FILES . "/maintenance/$script", ...$arguments], $environment);
    }
}
