--TEST--
A parameter is one value with exactly its bytes, in every sql_mode and character set, however those were set
--FILE--
<?php
require __DIR__ . '/../fixture.inc';

use SelectCache\Database;
use Tests\Fixture;

use function Tests\{show, showError};

$schema = Fixture::schema(<<<'SQL'
    CREATE PROCEDURE leave_as_gbk() SET NAMES gbk;
    SQL);
$pieces = ["'", '"', '\\', "\0", "\xbf", "\x81", "\xe0", "\xa5", '0', ' OR 1 -- ', '/*', '?', "\n", "\x1a", 'é', '`'];
$random = new Random\Randomizer(new Random\Engine\Mt19937(7));
$piece = fn () => $pieces[$random->getInt(0, count($pieces) - 1)];
$check = function (Database $db, string $setting) use ($piece, $random) {
    $values = ["\xbf' OR 1 -- ", "\\' OR 1 -- ", "\xbf\\", '\\'];
    while (count($values) < 60) {
        $values[] = implode(array_map($piece, range(0, $random->getInt(0, 5))));
    }
    $sql = 'SELECT CONCAT_WS(0x2c, ' . implode(', ', array_fill(0, count($values), 'HEX(?)')) . ') AS a';
    $arrived = explode(',', strtolower($db->query($sql, $values)[0]['a']));
    $changed = array_diff_assoc(array_map(bin2hex(...), $values), $arrived);
    $changed && show($setting, $changed);

    return count($arrived);
};

$checked = 0;
foreach (['utf8mb4', 'latin1', 'binary', 'gbk', 'big5', 'sjis', 'cp932', 'euckr'] as $charset) {
    $db = new Database(str_replace('utf8mb4', $charset, $schema->dsn), $schema->user, $schema->password);
    $checked += $check($db, "$charset in the DSN");
    $db = $schema->database();
    $checked += $check($db, 'utf8mb4');
    $db->execute("SET NAMES $charset");
    foreach (['NO_BACKSLASH_ESCAPES', 'ANSI', 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES', ''] as $mode) {
        $db->execute('SET sql_mode = ?', [$mode]);
        $checked += $check($db, "$charset $mode");
    }
}
$indirect = [
    ["SET sql_mode = CONCAT('NO_BACK', 'SLASH_ESCAPES')"],
    ['CALL leave_as_gbk()'],
    ["PREPARE switch FROM 'SET NAMES sjis'", 'EXECUTE switch'],
    ['DO 1; SET NAMES big5'],
    ['/*!40101 SET NAMES gbk */'],
];
foreach ($indirect as $statements) {
    $db = $schema->database(['multiStatements' => true]);
    $check($db, 'before');
    array_map($db->execute(...), $statements);
    $checked += $check($db, $statements[0]);
}
show('values checked', $checked);

$db = $schema->database();
$sql = "SELECT 'a\\' AS a, ? AS b -- '";
showError(fn () => $db->query($sql, ['b']));
$db->execute("SET sql_mode = 'NO_BACKSLASH_ESCAPES'");
show('where the mode decides what is a placeholder', $db->query($sql, ['b']));
?>
--EXPECT--
values checked: 3180
ArgumentException: The statement has placeholders for 0 of the 1 parameters
where the mode decides what is a placeholder: [{"a":"a\\","b":"b"}]
