<?php

declare(strict_types=1);

namespace Tests;

use Harness\{Door, Schema, Time};

require __DIR__ . '/Trial.inc';

/** Tables as an ORM makes them, and writes that each spare some reads and change their nearest twins. */
final class Forum
{
    public const TABLES = <<<'SQL'
        CREATE TABLE user (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) NOT NULL, team INT, visits INT);
        CREATE TABLE post (id INT PRIMARY KEY, user_id INT, editor_id INT, guest_id INT, title VARCHAR(20),
            FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE ON UPDATE CASCADE,
            FOREIGN KEY (editor_id) REFERENCES user (id) ON DELETE SET NULL ON UPDATE SET NULL);
        CREATE TABLE reply (id INT PRIMARY KEY, post_id INT, parent_id INT,
            FOREIGN KEY (post_id) REFERENCES post (id) ON DELETE CASCADE,
            FOREIGN KEY (parent_id) REFERENCES reply (id) ON DELETE CASCADE);
        CREATE TABLE ticket (id BINARY(4) PRIMARY KEY, state ENUM('new', 'it''s', 'paid', '1', 'void') NOT NULL,
            day DATE, seats INT, remark VARCHAR(20));
        CREATE TABLE scan (id INT PRIMARY KEY, ticket_id BINARY(4),
            FOREIGN KEY (ticket_id) REFERENCES ticket (id) ON DELETE CASCADE);
        CREATE TABLE score (id INT PRIMARY KEY, points INT, remark VARCHAR(20));
        CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY, seats INT);
        CREATE TRIGGER updated AFTER UPDATE ON ticket FOR EACH ROW INSERT INTO audit (seats) VALUES (NEW.seats);
        CREATE TRIGGER visited AFTER UPDATE ON user FOR EACH ROW INSERT INTO audit (seats) VALUES (0);
        CREATE TRIGGER added AFTER INSERT ON ticket FOR EACH ROW INSERT INTO audit (seats) VALUES (NEW.seats);
        CREATE TRIGGER counted BEFORE UPDATE ON score FOR EACH ROW SET NEW.points = OLD.points + 1;
        CREATE TABLE task (id INT PRIMARY KEY, owner INT, title VARCHAR(20), shout VARCHAR(20), done INT DEFAULT 0);
        CREATE TABLE step (task_id INT, owner INT, small TINYINT, verb VARCHAR(20));
        CREATE TRIGGER shouted BEFORE UPDATE ON task FOR EACH ROW SET NEW.`shout` = CONCAT(UPPER(new.title), OLD.done);
        CREATE TRIGGER stepped AFTER UPDATE ON task FOR EACH ROW IF NEW.done > 0 THEN
            INSERT INTO step (task_id, owner, verb) VALUES (NEW.id, OLD.owner, 'it''s; done'); END IF;
        CREATE TRIGGER begun AFTER INSERT ON task FOR EACH ROW
            INSERT IGNORE INTO step SET task_id = NEW.id + 1, owner = NEW.owner, small = NEW.id;
        CREATE TRIGGER dropped AFTER DELETE ON task FOR EACH ROW BEGIN
            INSERT INTO step (task_id) VALUES (OLD.id); UPDATE step SET verb = 'left' WHERE task_id = 2; END;
        CREATE VIEW member (team, id, name) AS SELECT id, team, name FROM user;
        CREATE VIEW regular AS SELECT id, name FROM user WHERE visits > 0;
        CREATE VIEW next_user AS SELECT id + 1 AS id, name FROM user;
        CREATE VIEW last_user AS SELECT id, name FROM user ORDER BY visits DESC, id DESC LIMIT 1;
        CREATE VIEW any_member AS SELECT * FROM member
        SQL;
    private const ROWS = [
        'DELETE FROM user', 'DELETE FROM ticket', 'DELETE FROM score',
        "INSERT INTO user VALUES (1, 'ann', 1, 1), (2, 'bob', 2, 0), (3, 'cy', 2, 0)",
        "INSERT INTO post VALUES (1, 1, 1, 1, 'a'), (2, 2, NULL, 9, 'b'), (3, 3, 2, NULL, 'c'), (4, 1, 3, 3, 'd')",
        'INSERT INTO reply VALUES (1, 1, NULL), (2, 2, NULL), (3, 1, 2), (4, 4, 3)',
        "INSERT INTO ticket VALUES (0xff275c00, 'new', '2024-02-29', 1, ''), (0x02, 'paid', '2024-03-01', 2, '')",
        'INSERT INTO scan VALUES (1, 0xff275c00), (2, 0x02000000)',
        "INSERT INTO score VALUES (1, 0, '')",
        'DELETE FROM task', "INSERT INTO task VALUES (1, 1, 'a', '', 0), (2, 2, 'b', '', 0)",
        'DELETE FROM step', "INSERT INTO step VALUES (2, 2, 2, 'made')",
    ];
    private const AUTHOR = 'p.*, u.name FROM post p JOIN user u ON u.id = p.user_id';
    private const GUEST = 'p.*, u.name FROM post p LEFT JOIN user u ON u.id = p.guest_id';
    private const POSTED = 'FROM user u LEFT JOIN post p ON p.user_id = u.id';

    private const COUNTED = 'u.*, (SELECT COUNT(*) FROM post p WHERE u.id = p.user_id) AS posts FROM user u';

    /** A write, the reads that it must spare, and those whose answers it changes. */
    private const CASES = [
        "INSERT INTO user (id, name, team) VALUES (9 + 0, ['di'], 2), (NULL, 'ed', 2)" => [[
            self::AUTHOR . ' WHERE p.id = [1]',
            self::AUTHOR . ' WHERE p.id IN ([1], [2]) ORDER BY p.id',
            self::GUEST . ' WHERE p.id <> [2] ORDER BY p.id',
            '* FROM user WHERE id IN ([1], [2]) ORDER BY id',
            'u.id, p.id AS post FROM user u JOIN post p ON p.user_id = u.id WHERE u.id IN ([1], [2]) ORDER BY p.id',
        ], [
            self::GUEST . ' WHERE p.id = [2]',
            self::GUEST . ' ORDER BY p.id',
            self::GUEST . ' WHERE u.id IS NOT NULL ORDER BY p.id',
            'p.*, u.name FROM post p JOIN user u ON u.id = p.guest_id WHERE p.id IN ([1], [2]) ORDER BY p.id',
            'p.*, u.name FROM post p JOIN user u ON u.team = p.user_id WHERE p.id = [2] ORDER BY u.id',
            '* FROM user WHERE id IN ([1], [9]) ORDER BY id',
            'u.id FROM user u LEFT JOIN post p ON p.user_id = u.id WHERE u.id IN ([1], [9]) ORDER BY u.id',
        ]],
        'INSERT INTO post (id, user_id) VALUES ([0], [2])' => [[
            'COUNT(*) FROM user u LEFT JOIN post p ON p.id = u.visits',
            'DISTINCT u.id ' . self::POSTED . ' ORDER BY u.id',
            'DISTINCT id FROM (SELECT u.id, p.title ' . self::POSTED . ' ORDER BY p.id) d ORDER BY id LIMIT 2',
            'COUNT(*) FROM (SELECT DISTINCT id FROM (SELECT u.id, p.title ' . self::POSTED . ' ORDER BY p.id) d) e',
        ], [
            'COUNT(*) FROM user u JOIN post p ON p.id = u.visits',
            'COUNT(p.id) FROM user u LEFT JOIN post p ON p.id = u.visits',
            'COUNT(*) ' . self::POSTED,
            'DISTINCT COUNT(*) ' . self::POSTED,
            'DISTINCT u.id ' . self::POSTED . ' WHERE p.title IS NULL',
            'DISTINCT id FROM (SELECT u.id ' . self::POSTED . ' ORDER BY u.id LIMIT 4) d ORDER BY id',
            'DISTINCT u.id ' . self::POSTED . ' JOIN user v ON v.visits = p.id ORDER BY u.id',
        ]],
        "UPDATE user SET name = ['aa'] WHERE id = [2]" => [[
            self::AUTHOR . ' WHERE p.id = [1]',
            self::AUTHOR . " WHERE p.title = ['a']",
            'EXISTS (SELECT * FROM user WHERE team = [2]) AS found',
            '* FROM member WHERE team = [1]',
            '* FROM member WHERE id = [1]',
            'test.user.name FROM test.user WHERE test.user.id = [1]',
        ], [
            self::AUTHOR . ' WHERE p.id = [2]',
            self::AUTHOR . ' ORDER BY u.name, p.id LIMIT 1',
            'p.*, u.name FROM post p JOIN user u ON u.id = p.user_id OR u.id = 2 WHERE p.id = [1] ORDER BY u.id',
            'p.user_id, u.name FROM user u LEFT JOIN post p ON u.id = p.user_id AND p.id = [1] ORDER BY u.id',
            "EXISTS (SELECT * FROM user WHERE name = ['bob']) AS found",
            "EXISTS (SELECT * FROM (SELECT * FROM user) u WHERE name = ['bob']) AS found",
            '* FROM member WHERE team = [2]',
            '* FROM next_user WHERE id = [3]',
            '* FROM any_member WHERE team = [2]',
            'u.id, m.name FROM user u, any_member m WHERE u.id = [1] AND m.team = 2',
            'test.user.name FROM test.user WHERE test.user.id = [2]',
        ]],
        'UPDATE user SET visits = [5] WHERE id = [2]' => [
            ['name FROM user ORDER BY id', '* FROM member ORDER BY team', '* FROM regular WHERE id = [1]'],
            ['* FROM regular ORDER BY id', '* FROM last_user WHERE id = [1]'],
        ],
        'DELETE FROM user WHERE id = [2]' => [[
            '* FROM post WHERE user_id = [1] ORDER BY id',
            '* FROM post WHERE id = [1]',
            'title FROM post WHERE user_id = [3]',
            self::GUEST . ' WHERE p.user_id = [1] ORDER BY p.id',
        ], [
            '* FROM post WHERE user_id = [2]',
            '* FROM post WHERE user_id = [3]',
            'COUNT(*) FROM post WHERE editor_id = [2]',
            '* FROM reply WHERE post_id = [4]',
        ]],
        'DELETE FROM user WHERE id = [3]' => [
            ['COUNT(*) FROM post WHERE user_id = [1]'],
            [self::GUEST . ' WHERE p.id = [4]', 'p.id FROM post p JOIN user u ON u.id = p.guest_id ORDER BY p.id'],
        ],
        'UPDATE user SET id = [7] WHERE id = [2]' => [
            ['title FROM post WHERE user_id = [1] ORDER BY id', '* FROM reply ORDER BY id'],
            ['id FROM post WHERE user_id = [7]', 'id FROM post WHERE user_id = [2]', '* FROM post WHERE id = [3]'],
        ],
        'DELETE FROM reply WHERE id = [2]' => [['* FROM post ORDER BY id'], ['* FROM reply WHERE id = [4]']],
        'DELETE FROM ticket WHERE id = [0x02000000]' => [
            ['id FROM scan WHERE ticket_id = [0xff275c00]', 'seats FROM ticket WHERE id = [0xff275c00]'],
            ["id FROM scan WHERE ticket_id = UNHEX(['2000000'])", "seats FROM ticket WHERE id = _binary x'02000000'"],
        ],
        "UPDATE ticket SET seats = 5 WHERE id = UNHEX(['FF275c00'])" => [[
            "seats FROM ticket WHERE id = x'02000000'",
            "seats FROM ticket WHERE id = UNHEX(['02000000'])",
            'seats FROM ticket WHERE id = [0x02000000]',
            's.*, t.seats FROM scan s JOIN ticket t ON t.id = s.ticket_id WHERE s.id = [2]',
        ], [
            "seats FROM ticket WHERE id = X'ff275C00'",
            'seats FROM ticket WHERE id = [0xff275c00]',
            's.*, t.seats FROM scan s JOIN ticket t ON t.id = s.ticket_id WHERE s.id = [1]',
            'MAX(seats) FROM (SELECT seats FROM audit ORDER BY id DESC LIMIT 1) latest',
        ]],
        "INSERT INTO ticket VALUES (x'03', ['VOID'], ['2024-03-02 00:00:00'], 3, '')" => [[
            "seats FROM ticket WHERE state = ['paid']",
            "seats FROM ticket WHERE day IN (['2024-02-29'], ['2024-03-01']) ORDER BY id",
            "seats FROM ticket WHERE id = x'04000000'",
        ], [
            "seats FROM ticket WHERE state = ['void']",
            'seats FROM ticket WHERE state = [5]',
            "seats FROM ticket WHERE day = ['2024-03-02']",
            "seats FROM ticket WHERE day = ['24-3-2']",
            'seats FROM ticket WHERE day = [20240302]',
            "seats FROM ticket WHERE id = x'03000000'",
        ]],
        "INSERT IGNORE ticket VALUES (x'03', ['3'], ['2023-02-29'], 3, ''), (x'04', ['odd'], NULL, 4, '')" => [[], [
            "seats FROM ticket WHERE state = ['paid'] ORDER BY id",
            "seats FROM ticket WHERE state = ['']",
            "seats FROM ticket WHERE day = ['0000-00-00']",
        ]],
        "UPDATE score SET remark = ['seen'] WHERE id = [1]" => [[], ['points FROM score']],
        'INSERT INTO post (id, user_id, guest_id) VALUES (5, [3], 1), (6, [3], 1)' => [[
            self::COUNTED . ' ORDER BY u.id LIMIT 2',
            self::COUNTED . " WHERE u.name = ['nobody']",
            'id, EXISTS (SELECT 1 FROM post p WHERE p.user_id = user.id AND p.id > 4) FROM user WHERE team = [1]',
            'COUNT(*) FROM post WHERE user_id = 3 AND 0 = [1]',
        ], [
            self::COUNTED . ' ORDER BY u.id LIMIT 2, 1',
            self::COUNTED . ' ORDER BY posts DESC LIMIT 1',
            self::COUNTED . ' ORDER BY 5 DESC LIMIT 1',
            self::COUNTED . ' HAVING posts > 2',
            'id, (SELECT COUNT(*) FROM post p WHERE p.user_id = u.id OR p.id > 4) FROM user u WHERE team = [1]',
            'id, (SELECT COUNT(*) FROM post p WHERE p.guest_id = u.id) FROM user u WHERE team = [1]',
            'id FROM user u WHERE (SELECT COUNT(*) FROM post p WHERE p.user_id = u.id) > 1 ORDER BY id',
            'COUNT(*) FROM post WHERE user_id = 3 OR 0 = [1]',
        ]],
        "UPDATE user SET name = ['cy'] WHERE id = [1]" => [[
            'COUNT(*) FROM (SELECT id, name AS n FROM user WHERE team = [1]) d',
            'DISTINCT t FROM (SELECT team AS t, name FROM user) d ORDER BY t',
        ], [
            'COUNT(*) FROM (SELECT DISTINCT name FROM user) d',
            'COUNT(DISTINCT n) FROM (SELECT id, name AS n FROM user) d',
            'd.* FROM (SELECT id, name AS n FROM user) d ORDER BY id',
            'id FROM (SELECT id, name AS n FROM user ORDER BY n LIMIT 1) d',
            'id FROM (SELECT id, name FROM user ORDER BY 2 LIMIT 1) d',
            "id FROM (SELECT id, name AS n FROM user) d WHERE EXISTS (SELECT 1 FROM post WHERE n = 'ann')",
        ]],
        'UPDATE task SET done = [1], owner = [5] WHERE id = [1] AND owner = [1]' => [[
            '* FROM task WHERE id = [2]',
            '* FROM step WHERE task_id = [2]',
            'COUNT(*) FROM step WHERE owner = [5]',
        ], [
            'shout FROM task WHERE id = [1]',
            '* FROM step WHERE task_id = [1]',
            'COUNT(*) FROM step WHERE owner = [1]',
        ]],
        'INSERT IGNORE INTO task (id, owner) VALUES ([300], [3])' => [
            ['* FROM step WHERE owner = [2]'],
            ['* FROM step WHERE task_id = [301]', '* FROM step WHERE small = [127]', '* FROM step WHERE owner = [3]'],
        ],
        'DELETE FROM task WHERE id = [1]' => [[], ['* FROM step WHERE task_id = [2]']],
    ];

    /**
     * Plays every case, and prints each read that goes otherwise.
     *
     * @param \Closure(list<array{string, list<scalar>}>): mixed $write returns once the cache knows of them
     */
    public static function play(string $round, Schema $schema, Door $reader, bool $binds, \Closure $write): void
    {
        $counts = ['spared' => 0, 'changed' => 0];
        foreach (self::CASES as $sql => [$spared, $changed]) {
            $write(array_map(static fn (string $row) => [$row, []], self::ROWS));
            Time::passRepeats();
            $expected = array_fill_keys($spared, 'spared') + array_fill_keys($changed, 'changed');
            $answer = static fn (string $read) => Trial::read($reader, $read, $binds);
            $reads = array_keys($expected);
            $old = array_map(static fn (string $read) => warm(static fn () => $answer($read)), $reads);
            $write([Trial::bind($sql, $binds)]);
            foreach ($reads as $index => $read) {
                $selects = $schema->server->countDuring(static function () use ($answer, $read, &$new): void {
                    $new = $answer($read);
                });
                $why = \SelectCache\lastQuery()->reason;
                $outcome = match (true) {
                    $new !== \SelectCache\uncached(static fn () => $answer($read)) => 'WRONG',
                    $new !== $old[$index] => 'changed',
                    default => $selects === 0 ? 'spared' : 'missed',
                };
                if ($outcome === $expected[$read]) {
                    $counts[$outcome]++;
                } else {
                    echo "  $outcome: $read\n    after $sql ($selects SELECTs; $why)\n";
                }
            }
        }
        echo "$round: {$counts['spared']} spared, {$counts['changed']} changed\n";
    }
}
