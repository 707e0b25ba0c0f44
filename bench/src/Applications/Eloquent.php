<?php

declare(strict_types=1);

namespace Bench\Applications;

use Harness\Schema;
use Harness\WebServer;

/** A forum on Laravel's components. Every request saves its session, and one visit in 25 replies to a topic. */
final class Eloquent implements Application
{
    private const TOPICS = 200;
    private const MEMBERS = 30;

    private const TABLES = <<<'SQL'
        CREATE TABLE sessions (id VARCHAR(255) PRIMARY KEY, payload TEXT NOT NULL, last_activity INT NOT NULL,
            KEY (last_activity)) COLLATE utf8mb4_unicode_ci;
        CREATE TABLE members (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, name VARCHAR(255) NOT NULL,
            created_at TIMESTAMP NULL, updated_at TIMESTAMP NULL) COLLATE utf8mb4_unicode_ci;
        CREATE TABLE topics (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, member_id BIGINT UNSIGNED NOT NULL,
            slug VARCHAR(255) NOT NULL UNIQUE, title VARCHAR(255) NOT NULL, created_at TIMESTAMP NULL,
            updated_at TIMESTAMP NULL, KEY (member_id)) COLLATE utf8mb4_unicode_ci;
        CREATE TABLE replies (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, topic_id BIGINT UNSIGNED NOT NULL,
            member_id BIGINT UNSIGNED NOT NULL, body TEXT NOT NULL, created_at TIMESTAMP NULL,
            updated_at TIMESTAMP NULL, KEY (topic_id), KEY (member_id)) COLLATE utf8mb4_unicode_ci
        SQL;

    private readonly Dice $dice;

    public function __construct()
    {
        $this->dice = new Dice();
    }

    public function install(Schema $schema): void
    {
        if (stream_resolve_include_path('Illuminate/autoload.php') === false) {
            throw new \RuntimeException('apt install php-laravel-framework');
        }
        $schema->sql(self::TABLES);
        $member = fn (): int => $this->dice->rank(self::MEMBERS);
        foreach (range(1, self::MEMBERS) as $number) {
            $schema->sql('INSERT INTO members (name) VALUES (?)', ["Member $number"]);
        }
        foreach (range(1, self::TOPICS) as $topic) {
            $values = [$member(), "topic-$topic", $this->dice->words(4)];
            $schema->sql('INSERT INTO topics (member_id, slug, title) VALUES (?, ?, ?)', $values);
            foreach (range(1, 5) as $reply) {
                $values = [$topic, $member(), $this->dice->words(10 * $reply)];
                $schema->sql('INSERT INTO replies (topic_id, member_id, body) VALUES (?, ?, ?)', $values);
            }
        }
    }

    public function serve(Schema $copy, array $ini): WebServer
    {
        $root = __DIR__ . '/../../applications/eloquent';

        return WebServer::start($root, $ini, environment: Site::environmentOf($copy), extension: false);
    }

    public function homePath(): string
    {
        return '/';
    }

    public function traffic(int $count): \Generator
    {
        for ($number = 1; $number < $count; $number++) {
            $member = (string) $this->dice->rank(self::MEMBERS);
            $topic = '/?topic=topic-' . $this->dice->rank(self::TOPICS);
            $text = $this->dice->words(8) . " $number";
            $path = $this->dice->between(1, 10) <= 3 ? '/?page=' . $this->dice->rank(10) : $topic;
            yield static function (Site $site) use ($number, $member, $topic, $text, $path): string {
                if ($number % 25 !== 0) {
                    return $site->fetch($path, null, ["X-Member: $member"], $member);
                }
                $site->fetch($topic, ['body' => $text], ["X-Member: $member"], $member);

                return $site->fetchShowing($text, $topic, $member);
            };
        }
    }
}
