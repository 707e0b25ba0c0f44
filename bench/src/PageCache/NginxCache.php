<?php

declare(strict_types=1);

namespace Bench\PageCache;

use Harness\Process;
use Harness\Programs;
use Harness\Scratch;
use Harness\Service;
use Harness\Time;
use Harness\WebServer;

/** nginx's fastcgi_cache before a site, as guides to WordPress set it up, but also for query strings and 404. */
final class NginxCache extends Service
{
    public readonly string $url;

    private readonly int $port;
    private readonly string $folder;

    /** @var array<string, float> by file */
    private array $storedAt = [];

    public function __construct(private readonly WebServer $site, private readonly int $ttl)
    {
        $this->port = Scratch::port();
        $this->url = "http://127.0.0.1:$this->port";
        $this->folder = Scratch::folder();
        $this->launch();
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

    protected function launch(): void
    {
        file_put_contents("$this->folder/nginx.conf", <<<NGINX
            daemon off;
            master_process off;
            pid nginx.pid;
            events {}
            http {
                access_log off;
                client_body_temp_path body;
                fastcgi_temp_path fastcgi;
                proxy_temp_path proxy;
                scgi_temp_path scgi;
                uwsgi_temp_path uwsgi;
                fastcgi_cache_path cache keys_zone=pages:10m inactive=1d;
                map \$http_cookie \$is_known {
                    ~comment_author|wordpress_[a-f0-9]+|wp-postpass|wordpress_logged_in 1;
                    ~woocommerce_items_in_cart|wp_woocommerce_session 1;
                }
                map \$request_uri \$is_private { ~/wp-.*\.php|/cart|/checkout|/my-account|add-to-cart 1; }
                server {
                    listen 127.0.0.1:$this->port;
                    root "{$this->site->root}";
                    index index.php;
                    location / { try_files \$uri \$uri/ /index.php\$is_args\$args; }
                    location ~ \\.php$ {
                        include /etc/nginx/fastcgi.conf;
                        fastcgi_param HTTP_HOST \$http_host;
                        fastcgi_buffers 16 32k;
                        fastcgi_buffer_size 32k;
                        fastcgi_pass unix:{$this->site->fpm->socket};
                        fastcgi_cache pages;
                        fastcgi_cache_key \$scheme\$request_method\$host\$request_uri;
                        fastcgi_cache_valid 200 301 404 1d;
                        fastcgi_ignore_headers Cache-Control Expires;
                        fastcgi_cache_bypass \$is_known \$is_private;
                        fastcgi_no_cache \$is_known \$is_private;
                        add_header X-Cache \$upstream_cache_status always;
                    }
                }
            }
            NGINX);
        $command = [Programs::installed('nginx'), '-p', $this->folder, '-c', 'nginx.conf', '-e', 'stderr'];
        $this->process = new Process($command, Time::UNMOVED);
        $this->process->waitForListener("tcp://127.0.0.1:$this->port");
    }
}
