--TEST--
Outside writes that cascade, or have binary keys, ENUM and DATE values, spare other rows in each binlog format
--SKIPIF--
<?php
require __DIR__ . '/../ext/precision/skip_without_log.inc';
?>
--FILE--
<?php
require __DIR__ . '/../ext/precision/Forum.inc';

use Harness\{Door, Following, Time};
use Tests\Forum;

Time::control();
ini_set('selectcache.ttl', '3600'); // the rounds take over five minutes of the moved time
$following = new Following(Forum::TABLES);
$reader = Door::open('Database', $following->schema->login());
$reader->execute("SET sql_mode = ''");
foreach (['binlog_row_image = FULL', 'binlog_row_image = MINIMAL', 'binlog_format = STATEMENT'] as $setting) {
    // A follower invalidates whole tables while it loads them again, after five minutes.
    $following->follower->stop();
    $following->follower = $following->startFollower();
    $following->schema->sql("SET $setting");
    Forum::play($setting, $following->schema, $reader, false, function (array $statements) use ($following): void {
        array_map($following->schema->sql(...), array_column($statements, 0));
        $following->catchUp();
    });
}
?>
--EXPECT--
binlog_row_image = FULL: 45 spared, 74 changed
binlog_row_image = MINIMAL: 45 spared, 74 changed
binlog_format = STATEMENT: 45 spared, 74 changed
