<?php

declare(strict_types=1);

namespace Harness;

/**
 * A blog on Debian's WordPress, whose files are served where they are installed. Only its configuration
 * lives in a scratch folder. It makes no HTTP request, runs no cron and sends no mail.
 */
final class WordPress
{
    public const FILES = '/usr/share/wordpress';
    public const THEME = 'twentytwentythree';
    public const HOST = 'blog.invalid';
    public const PAGES = [
        'home' => '/',
        'second page' => '/?paged=2',
        'post' => '/?p=40',
        'category' => '/?cat=2',
        'tag' => '/?tag=tag-3',
        'month' => '/?m=202001',
        'search' => '/?s=walnut',
        'search, second page' => '/?s=walnut&paged=2',
    ];

    private function __construct(private readonly string $folder, public readonly string $password)
    {
    }

    public static function isInstalled(): bool
    {
        return is_dir(self::FILES . '/wp-content/themes/' . self::THEME);
    }

    /** Installs it with the account "admin" and generated posts, tags and comments. */
    public static function install(Schema $schema, int $posts): self
    {
        $blog = new self(Scratch::folder(), bin2hex(random_bytes(12)));
        $blog->configure($schema);

        $installer = PhpProcess::start(['selectcache.mysqlnd' => 'all']);
        $installer->run('require $script', [
            'script' => __DIR__ . '/wordpress/install.php',
            'folder' => $blog->folder,
            'host' => self::HOST,
            'adminPassword' => $blog->password,
            'postCount' => $posts,
        ]);
        $installer->stop();

        return $blog;
    }

    /**
     * With the door in mode "all", or with no extension.
     *
     * @param array<string, scalar> $ini
     * @param array<string, string> $environment BLOG_SCHEMA names a copy of the schema to serve
     */
    public function serve(bool $cached, array $ini = [], array $environment = []): WebServer
    {
        $ini += ['auto_prepend_file' => "$this->folder/prepend.php"];
        $ini += $cached ? ['selectcache.mysqlnd' => 'all'] : [];

        return WebServer::start(self::FILES, $ini, environment: $environment, extension: $cached);
    }

    /** One of the files that WordPress looks for in its content folder, such as db.php. */
    public function addDropIn(string $file): void
    {
        symlink($file, $this->content() . '/' . basename($file));
    }

    /** The folder wp-content. */
    public function content(): string
    {
        return "$this->folder/content";
    }

    /** @param string $configuration code for the top of wp-config.php, whose constants come before the usual ones */
    public function addPageCache(string $configuration = ''): void
    {
        $file = "$this->folder/wp-config.php";
        file_put_contents($file, "<?php $configuration" . substr(file_get_contents($file), strlen('<?php')));
        $this->addDropIn(Programs::root() . '/wordpress/advanced-cache.php');
    }

    /**
     * @param ?array<string, mixed> $form posted, if given
     * @param list<string> $headers
     */
    public static function visit(WebServer $web, string $path, ?array $form = null, array $headers = []): Response
    {
        return Response::fetch($web->url . $path, $form, ['Host: ' . self::HOST, ...$headers]);
    }

    private function configure(Schema $schema): void
    {
        foreach (glob(self::FILES . '/*') as $file) {
            if (basename($file) !== 'wp-config.php') {
                symlink($file, "$this->folder/" . basename($file));
            }
        }
        $constants = [
            'DB_HOST' => "127.0.0.1:{$schema->server->port}",
            'DB_NAME' => $schema->name,
            'DB_USER' => $schema->user,
            'DB_PASSWORD' => $schema->password,
            'DB_CHARSET' => 'utf8mb4',
            'WP_HOME' => 'http://' . self::HOST,
            'WP_SITEURL' => 'http://' . self::HOST,
            'WP_DEFAULT_THEME' => self::THEME,
            'WP_CONTENT_DIR' => "$this->folder/content",
            'WPMU_PLUGIN_DIR' => __DIR__ . '/wordpress/plugins',
            'WP_HTTP_BLOCK_EXTERNAL' => true,
            'WP_CACHE' => true,
            'DISABLE_WP_CRON' => true,
            'AUTOMATIC_UPDATER_DISABLED' => true,
        ];
        mkdir("$this->folder/content");
        symlink(self::FILES . '/wp-content/themes', "$this->folder/content/themes");
        file_put_contents("$this->folder/prepend.php", "<?php define('ABSPATH', __DIR__ . '/');");
        file_put_contents("$this->folder/wp-config.php", sprintf(<<<'PHP'
            <?php
            foreach (%s as $name => $value) {
                defined($name) || define($name, $name === 'DB_NAME' ? (getenv('BLOG_SCHEMA') ?: $value) : $value);
            }
            $table_prefix = 'wp_';
            require_once ABSPATH . 'wp-settings.php';
            PHP, var_export($constants, true)));
    }
}
