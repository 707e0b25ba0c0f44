<?php

declare(strict_types=1);

namespace Bench\PageCache;

use Harness\Scratch;
use Harness\WebServer;

/** nginx's fastcgi_cache before a site, as guides to WordPress set it up, but also for query strings and 404. */
final class NginxCache
{
    private const FOR_ALL = <<<'NGINX'
        map $http_cookie $is_known {
            ~comment_author|wordpress_[a-f0-9]+|wp-postpass|wordpress_logged_in 1;
            ~woocommerce_items_in_cart|wp_woocommerce_session 1;
        }
        map $request_uri $is_private { ~/wp-.*\.php|/cart|/checkout|/my-account|add-to-cart 1; }
        NGINX;

    private const FOR_PHP = <<<'NGINX'
        fastcgi_cache pages;
        fastcgi_cache_key $scheme$request_method$host$request_uri;
        fastcgi_cache_valid 200 301 404 1d;
        fastcgi_ignore_headers Cache-Control Expires;
        fastcgi_cache_bypass $is_known $is_private;
        fastcgi_no_cache $is_known $is_private;
        add_header X-Cache $upstream_cache_status always;
        NGINX;

    public readonly WebServer $web;

    private readonly string $folder;

    /** @var array<string, float> by file */
    private array $storedAt = [];

    public function __construct(WebServer $site, private readonly int $ttl)
    {
        $this->folder = Scratch::folder();
        $store = "fastcgi_cache_path $this->folder/cache keys_zone=pages:10m inactive=1d;";
        $this->web = $site->throughNginx($store . self::FOR_ALL, self::FOR_PHP);
    }

    /** nginx's clock cannot be moved, so this removes the entries that would have expired. Call it after a request. */
    public function expire(float $now): void
    {
        $this->storedAt += array_fill_keys(glob("$this->folder/cache/*"), $now);
        $expired = array_filter($this->storedAt, fn (float $time): bool => $now - $time >= $this->ttl);
        foreach (array_keys($expired) as $file) {
            unlink($file);
            unset($this->storedAt[$file]);
        }
    }
}
