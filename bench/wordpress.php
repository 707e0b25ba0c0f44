<?php

/**
 * Page time and database time of Debian's WordPress, without the extension and with selectcache.mysqlnd = all.
 * Two PHP-FPMs of one worker each serve the same blog, and are asked for each page in turn.
 */

declare(strict_types=1);

use Bench\{Progress, Table};
use Harness\{CacheServer, Cleanup, DatabaseServer, Programs, Schema, WebServer, WordPress};

require __DIR__ . '/autoload.php';
require __DIR__ . '/../harness/autoload.php';

if (!WordPress::isInstalled()) {
    fwrite(STDERR, 'WordPress is missing: apt install php wordpress wordpress-theme-' . WordPress::THEME . "\n");
    exit(1);
}
Cleanup::onSignals();
[$posts, $rounds] = in_array('--quick', $argv, true) ? [50, 3] : [500, 11];

Progress::show("Installing WordPress with $posts posts");
CacheServer::cluster(2);
$database = DatabaseServer::start();
$blog = WordPress::install(Schema::create(server: $database), $posts);
$sites = ['before' => $blog->serve(cached: false), 'after' => $blog->serve(cached: true)];

/** @return array<string, int|float> */
$measure = static function (WebServer $site, string $path) use ($database): array {
    $started = hrtime(true);
    WordPress::visit($site, $path);
    $pageTime = (hrtime(true) - $started) / 1e6;

    // WordPress's own timing of its queries slows the page, so it gets a view of its own.
    $timed = '';
    $selects = $database->countDuring(static function () use ($site, $path, &$timed): void {
        $timed = WordPress::visit($site, $path, headers: ['X-Time-Queries: 1'])->body;
    });
    if (!preg_match('/<!-- database seconds: ([\d.]+)/', $timed, $found)) {
        throw new RuntimeException("The page $path did not finish");
    }

    return ['page ms' => $pageTime, 'database ms' => $found[1] * 1000, 'SELECTs' => $selects];
};

/** @param list<int|float> $values */
$median = static function (array $values): int|float {
    sort($values);

    return $values[intdiv(count($values), 2)];
};

$rows = [];
foreach (WordPress::PAGES as $name => $path) {
    Progress::show("Measuring $name");
    WordPress::visit($sites['after'], $path);
    if (WordPress::visit($sites['before'], $path)->body !== WordPress::visit($sites['after'], $path)->body) {
        throw new RuntimeException("The page $path differs with the cache");
    }
    $samples = [];
    for ($round = 0; $round < $rounds; $round++) {
        foreach ($sites as $when => $site) {
            foreach ($measure($site, $path) as $figure => $value) {
                $samples[$figure][$when][] = $value;
            }
        }
    }
    foreach ($samples as $figure => $values) {
        $rows[$name]["$figure before"] = $median($values['before']);
        $rows[$name]["$figure after"] = $median($values['after']);
    }
}

Progress::clear();
echo (new Table("WordPress, median of $rounds", $rows))->text();
$file = Programs::built('bench/wordpress.json');
if (!is_dir(dirname($file))) {
    mkdir(dirname($file));
}
file_put_contents($file, json_encode(['posts' => $posts, 'rounds' => $rounds, 'pages' => $rows], JSON_PRETTY_PRINT));
echo "Wrote $file\n";
