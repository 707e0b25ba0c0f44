--TEST--
Shared rows take no memory, and behave as any array does, also under the JIT
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=tracing
opcache.jit_buffer_size=16M
opcache.jit_hot_loop=1
opcache.jit_hot_func=1
apc.enable_cli=1
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use Tests\Fixture;

use function SelectCache\uncached;
use function Tests\{show, warm};

$db = Fixture::schema()->database();
$sql = <<<'SQL'
    SELECT a.id, b.qty, label, a.qty / 2e0 AS half, a.updated_at, 'stdClass' AS class, '/^n/u' AS pattern, '' AS `5`,
        'x' AS x FROM item a, item b, shelf ORDER BY 1, 2, 3
    SQL;
$plain = uncached(fn () => $db->query($sql));
warm(fn () => $db->query($sql));

$before = memory_get_usage();
$held = $db->query($sql);
show('bytes for a hit', memory_get_usage() - $before);

$uses = [
    'read' => fn ($rows) => [$rows[17]['label'], $rows[0][5], isset($rows[18]), $rows[0]['none'] ?? 0, end($rows)],
    'assign' => function ($rows) {
        $rows[0]['label'][0] = 'N';
        $rows[1]['label'] .= '!';
        @$rows[2]['label']++;
        $rows[3]['id']++;
        $rows[4][] = 'next';
        unset($rows[5]['qty'], $rows[6]);
        return $rows;
    },
    'grow' => function ($rows) {
        for ($i = 0; $i < 100; $i++) {
            $rows[] = $rows[0]["key$i"] = $i;
        }
        $rows['name'] = 1;
        return $rows;
    },
    'by reference' => function ($rows) {
        foreach ($rows as &$row) {
            foreach ($row as &$value) {
                $value .= '.';
            }
        }
        array_walk_recursive($rows, fn (&$value) => $value = strtoupper($value));
        return $rows;
    },
    'sort' => function ($rows) {
        usort($rows, fn ($a, $b) => [$b['label'], $a['qty']] <=> [$a['label'], $b['qty']]);
        ksort($rows[0], SORT_STRING);
        $labels = array_column($rows, 'label');
        array_multisort($labels, $rows);
        return $rows;
    },
    'stack' => fn ($rows) => [array_shift($rows), array_pop($rows[0]), array_splice($rows, 2, 3), next($rows), $rows],
    'combine' => fn ($rows) => [
        array_merge_recursive($rows[0], $rows[1]), array_replace_recursive($rows, $rows), [...$rows, ...$rows[0]],
        $rows[0] + ['more' => 1], array_unique($rows, SORT_REGULAR), count($rows, COUNT_RECURSIVE),
    ],
    'as keys' => fn ($rows) => [array_column($rows, null, 'label')['north'], ['north' => 1][$rows[0]['label']]],
    'compare' => fn ($rows) => [$rows === $plain, $rows[0]['label'] === 'north', match ($rows[0]['label']) {
        'south' => 0,
        'north' => 1,
    }],
    'objects' => function ($rows) {
        $object = (object) $rows[0];
        $object->label = new $object->class();
        $list = new ArrayObject($rows);
        $list[0]['id'] = 9;
        $named = (fn ($id, ...$rest) => $rest)(...array_slice($rows[0], 0, 3));
        return [$object, $list, $named, extract($rows[1]), $label];
    },
    'text' => fn ($rows) => [
        json_encode($rows), var_export($rows, true), print_r($rows, true), http_build_query($rows),
        preg_match($rows[0]['pattern'], $rows[0]['label']), unserialize(serialize([$rows, $rows])),
    ],
    'APCu' => fn ($rows) => function_exists('apcu_store') && apcu_store($rows[0]['x'], $rows) ? apcu_fetch('x') : $rows,
    'collect' => function ($rows) {
        $cycle = new stdClass();
        $cycle->both = [$cycle, $rows];
        unset($cycle);
        gc_collect_cycles();
        return $rows;
    },
];
$differing = [];
foreach ($uses as $name => $use) {
    for ($round = 0; $round < 3; $round++) {
        if (var_export($use($db->query($sql)), true) !== var_export($use($plain), true) || $held !== $plain) {
            $differing[] = $name;
        }
    }
}
show('uses', count($uses), $differing);
?>
--EXPECT--
bytes for a hit: 0
uses: 13 []
