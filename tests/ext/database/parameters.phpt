--TEST--
Parameters keep their types, and go wherever a literal can
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use SelectCache\Database;
use Tests\Fixture;

use function Tests\show;

enum Side: string
{
    case North = 'north';
}

$db = Fixture::schema()->database();
$value = fn (string $sql, ...$parameters) => current($db->query($sql, $parameters)[0]);
$ids = fn (string $rest, array $parameters) => array_column($db->query("SELECT id FROM item $rest", $parameters), 'id');

foreach ([PHP_INT_MIN, PHP_INT_MAX, 0.1 + 0.2, -1e300, 5e-324, 2.0, null, '', "a'\"\\\0\n?:b é😀", '12'] as $parameter) {
    $value('SELECT ?', $parameter) === $parameter || show('changed', $parameter);
}
show('booleans', $value('SELECT ?', true), $value('SELECT ?', false));
show('bytes', $value('SELECT MD5(?)', $bytes = implode(array_map(chr(...), range(0, 255)))) === md5($bytes));
show('neighbours', $value('SELECT 1-?', -2), $value('SELECT 1--?', 2), $value('SELECT?AS a', 3));
show('objects', $value('SELECT ?', Side::North), $value('SELECT ?', new SplFileInfo('a.txt')));
show('dates', ...array_map(fn ($time) => $value('SELECT ?', new DateTime($time)), ['2024-1-2', '2024-1-2 3:04:05.5']));
show('no placeholders', $db->query("SELECT '?' AS `:a`, /* ? */ \"?\" AS b, ? AS c -- :b ?", [1]));

show('named', $ids('WHERE id = :id OR qty = :id OR id = :id2', ['id2' => 2, ':id' => 7]));
show('in', $ids('WHERE id IN (?) AND qty > ?', [['a' => 1, '2', 3], 0]), $ids('WHERE id in( :a )', ['a' => [2]]));
show('empty', $ids('WHERE id IN (?)', [[]]), $ids('WHERE id NOT IN (?) ORDER BY id', [[]]));
show('long', $ids('WHERE id IN (?)', [range(3, 20000)]));
show('limit', $ids('ORDER BY id LIMIT ? OFFSET ?', [1, '2']), $ids('ORDER BY id LIMIT ?, ?', ['1', '1']));

$asks = new class ($db) {
    public function __construct(private Database $db)
    {
    }

    public function __toString(): string
    {
        return $this->db->query('SELECT label FROM shelf WHERE id = ?', [2])[0]['label'];
    }
};
show('a parameter that queries', $value('SELECT CONCAT(?, ?, ?)', '<', $asks, '>'));
$db->execute('CREATE PROCEDURE spin() again:LOOP LEAVE again; END LOOP');
?>
--EXPECT--
booleans: 1 0
bytes: true
neighbours: 3 3 3
objects: "north" "a.txt"
dates: "2024-01-02 00:00:00" "2024-01-02 03:04:05.500000"
no placeholders: [{":a":"?","b":"?","c":1}]
named: [2,3]
in: [1,3] [2]
empty: [] [1,2,3]
long: [3]
limit: [3] [2]
a parameter that queries: "<south>"
