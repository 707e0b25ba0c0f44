<?php

declare(strict_types=1);

namespace Harness;

/** nginx and PHP-FPM serving a folder. Paths that name no file go to its index.php. */
final class WebServer extends Service
{
    /** http://127.0.0.1:PORT */
    public readonly string $url;

    private function __construct(
        public readonly int $port,
        public readonly string $root,
        public readonly Fpm $fpm,
        private readonly string $socket,
        private readonly string $linesForAll = '',
        private readonly string $linesForPhp = '',
    ) {
        $this->url = "http://127.0.0.1:$port";
        $this->launch();
    }

    /**
     * @param ?string $root by default an empty folder, to fill with script()
     * @param array<string, scalar> $ini added to this process's selectcache.* settings
     * @param array<string, string> $environment
     * @param bool|string $extension whether to load it, or the file of another build, such as Release::extension()
     */
    public static function start(
        ?string $root = null,
        array $ini = [],
        int $workers = 1,
        array $environment = [],
        ?int $port = null,
        bool|string $extension = true,
    ): self {
        $fpm = new Fpm($ini, $workers, $environment, $extension);

        $root = $root === null ? Scratch::folder() : realpath($root);

        return new self($port ?? Scratch::port(), $root, $fpm, $fpm->socket);
    }

    /** Serves the same folder through another pool, which Fpm::configure() has added. */
    public function throughPool(string $socket, ?int $port = null): self
    {
        return new self($port ?? Scratch::port(), $this->root, $this->fpm, $socket);
    }

    /** Serves the same folder through another nginx, with more lines in its block "http" and in that for PHP. */
    public function throughNginx(string $linesForAll, string $linesForPhp): self
    {
        return new self(Scratch::port(), $this->root, $this->fpm, $this->socket, $linesForAll, $linesForPhp);
    }

    /** Writes PHP code, given without its opening tag, to a file such as 'read.php'. */
    public function script(string $name, string $code): void
    {
        file_put_contents("$this->root/$name", "<?php $code");
    }

    /** @param list<string> $headers */
    public function get(string $path, array $headers = []): Response
    {
        return Response::fetch($this->url . $path, null, $headers);
    }

    /**
     * @param array<string, mixed> $form
     * @param list<string> $headers
     */
    public function post(string $path, array $form, array $headers = []): Response
    {
        return Response::fetch($this->url . $path, $form, $headers);
    }

    protected function launch(): void
    {
        $folder = Scratch::folder();
        file_put_contents("$folder/nginx.conf", $this->configuration());
        $command = [Programs::installed('nginx'), '-p', $folder, '-c', 'nginx.conf', '-e', 'stderr'];
        $this->process = new Process($command, Time::UNMOVED);
        $this->process->waitForListener("tcp://127.0.0.1:$this->port");
    }

    private function configuration(): string
    {
        return <<<NGINX
            daemon off;
            master_process off;
            pid nginx.pid;
            events { worker_connections 1024; }
            http {
                include /etc/nginx/mime.types;
                access_log off;
                ignore_invalid_headers off;
                keepalive_requests 10000000;
                client_body_temp_path body;
                fastcgi_temp_path fastcgi;
                proxy_temp_path proxy;
                scgi_temp_path scgi;
                uwsgi_temp_path uwsgi;
                $this->linesForAll
                server {
                    listen 127.0.0.1:$this->port;
                    root "$this->root";
                    index index.php;
                    location / { try_files \$uri \$uri/ /index.php\$is_args\$args; }
                    location ~ \\.php$ {
                        include /etc/nginx/fastcgi.conf;
                        fastcgi_param HTTP_HOST \$http_host;
                        fastcgi_buffers 16 32k;
                        fastcgi_buffer_size 32k;
                        fastcgi_read_timeout 600s;
                        fastcgi_pass unix:$this->socket;
                        $this->linesForPhp
                    }
                }
            }
            NGINX;
    }
}
