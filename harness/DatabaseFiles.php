<?php

declare(strict_types=1);

namespace Harness;

/** The files that a database server starts from: an empty data folder and TLS certificates. */
final class DatabaseFiles
{
    public static function isMariaDb(): bool
    {
        return str_contains(basename(realpath(Programs::mysqld())), 'mariadb');
    }

    /**
     * Options that keep a server small and quick to start.
     *
     * @return list<string>
     */
    public static function smallFootprint(): array
    {
        $redoLog = self::isMariaDb() ? '--innodb-log-file-size=16M' : '--loose-innodb-redo-log-capacity=16M';

        return [$redoLog, '--innodb-use-native-aio=0', ...(posix_geteuid() === 0 ? ['--user=root'] : [])];
    }

    /** Initializing takes seconds, so it is done once for each server program and copied from then on. */
    public static function copyEmptyData(string $destination): void
    {
        $mysqld = Programs::mysqld();
        $template = Programs::built('empty-database-' . hash('crc32b', $mysqld . filemtime($mysqld)));
        $lock = fopen("$template.lock", 'ce');
        flock($lock, LOCK_EX);
        if (!is_dir($template)) {
            $fresh = Scratch::folder() . '/data';
            self::initialize($fresh);
            Process::run(['mv', '-T', $fresh, "$template.new"]);
            rename("$template.new", $template);
        }
        fclose($lock);
        Process::run(['cp', '-r', '--sparse=always', $template, $destination]);
    }

    /** Writes ca.pem, and server.pem with server.key for localhost and 127.0.0.1. */
    public static function writeCertificates(string $folder): void
    {
        $request = ['openssl', 'req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', 30];
        Process::run([...$request, '-subj', '/CN=Test CA', '-keyout', "$folder/ca.key", '-out', "$folder/ca.pem"]);
        Process::run([
            ...$request, '-subj', '/CN=127.0.0.1', '-keyout', "$folder/server.key", '-out', "$folder/server.pem",
            '-CA', "$folder/ca.pem", '-CAkey', "$folder/ca.key",
            '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1', '-addext', 'basicConstraints=CA:FALSE',
        ]);
    }

    private static function initialize(string $folder): void
    {
        $options = ['--no-defaults', "--datadir=$folder", ...self::smallFootprint()];
        if (self::isMariaDb()) {
            Process::run(['mariadb-install-db', ...$options, '--skip-test-db', '--force']);

            return;
        }
        Process::run([Programs::mysqld(), ...$options, '--initialize-insecure', '--skip-log-bin']);
        // It holds the server's UUID, which a replica must not share.
        unlink("$folder/auto.cnf");
    }
}
