<?php

declare(strict_types=1);

namespace Differential\Rows;

/**
 * A random table. All have the same column names, so that any fits any statement, but for one column that is each
 * table's own: a subquery can reach the outer table by that name alone. Types, keys and engines differ.
 */
final class Table
{
    /** For three columns, groups of values that may be taken for each other. An array holds SQL as it is. */
    public const TYPED = [
        'code' => [
            ["\xfe\x01", ["x'fe01'"], ['0xFE01'], ["UNHEX('Fe01')"], ["_binary x'fe01'"]],
            ["\x01\x23", ['0x123'], ["UNHEX('123')"], ["x'0123'"], ["x'012345'"]],
            ['A', "A\0", ["x'41'"], ["x'4100'"], ["_binary 'A'"], ["UNHEX('41')"]],
            ['7', ['7'], ["x'37'"], ["x'07'"], ["UNHEX('7')"], ['UNHEX(37)']],
        ],
        'state' => [
            ['new', 'NEW', 'new ', '1', ['1']],
            ['paid', 'Paid', '2', '2', ['2'], 'páid'],
            ['', 'odd', 'odd', ['0']],
            ['void', '4', '3', ['4'], ['3']],
        ],
        'day' => [
            ['2024-02-29', '2024-02-29 00:00:00', '2024-2-29', '2024-02-29 10:00:00', ['20240229']],
            ['2023-02-29', '2023-02-29', '2023-02-30', '0000-00-00', '0000-00-00'],
            ['2024-03-01', '2024-03-01', '24-03-01', ["DATE '2024-03-01'"]],
        ],
    ];
    private const INTEGERS = [
        'INT' => 6, 'BIGINT UNSIGNED' => 2, 'BIGINT' => 1, 'TINYINT' => 1, 'TINYINT UNSIGNED' => 1,
        'INT(4) UNSIGNED ZEROFILL' => 1,
    ];
    private const QUANTITIES = ['INT' => 8, 'TINYINT UNSIGNED' => 2, 'DECIMAL(4,1)' => 1, 'DOUBLE' => 1, 'YEAR' => 1];
    private const NAMES = [
        '{VARCHAR(4)|VARCHAR(20)|CHAR(4)} COLLATE utf8mb4_{general_ci|unicode_ci|unicode_520_ci|bin}' => 8,
        'VARCHAR(4) COLLATE <modern>' => 2,
        'VARCHAR(4) COLLATE utf8mb4_{turkish|czech|danish|german2|roman|swedish|lithuanian|spanish2}_ci' => 2,
        'VARCHAR(4) COLLATE {latin1_{swedish_ci|german2_ci|bin|general_cs}|ascii_general_ci|utf8mb3_general_ci}' => 2,
        'VARCHAR(4) COLLATE {utf16_general_ci|ucs2_bin|latin2_czech_cs|latin5_turkish_ci|cp1251_general_ci}' => 1,
        '{VARBINARY(4)|VARBINARY(20)|BINARY(4)}' => 3,
        "{ENUM|SET}('b', 'a', 'c', '7', '1')" => 1,
    ];
    private const PRIMARY_KEYS = [
        'id' => 12, 'id, ref' => 3, 'ref, id' => 2, 'name' => 2, 'ref, name' => 1, '' => 1,
    ];
    private const MORE_KEYS = [
        '' => 3, ', UNIQUE (name)' => 3, ', KEY (name), KEY (ref)' => 2, ', UNIQUE (ref, name)' => 2,
        ', UNIQUE (name), UNIQUE (ref, qty)' => 1, ', UNIQUE (name(1))' => 1, ', UNIQUE (ref)' => 1,
        ', UNIQUE (qty, id)' => 1,
    ];

    /** @var list<string> */
    public readonly array $columns;
    /** @var list<string> the columns that a write may set */
    public readonly array $settable;
    /** @var list<string> the columns that tell its rows apart; none if it has no such key */
    public readonly array $key;
    public readonly string $definition;
    /** Whether it has two more columns, title and body, each with a FULLTEXT index of its own. */
    public readonly bool $isSearchable;
    /** The table that its column ref refers to, with cascades. */
    public readonly ?self $parent;
    public readonly bool $canBeParent;

    private readonly string $idType;

    public function __construct(Grammar $grammar, public readonly string $name, ?self $parent, bool $isMariaDb)
    {
        $primary = $grammar->weighted(self::PRIMARY_KEYS);
        $engine = $grammar->chance(12) ? 'MyISAM' : 'InnoDB';
        $this->key = array_filter(explode(', ', $primary));
        $this->idType = $grammar->weighted(self::INTEGERS);
        $this->canBeParent = $primary === 'id' && $engine === 'InnoDB';
        $this->isSearchable = $grammar->chance(18);
        $texts = $this->isSearchable ? ['title', 'body'] : [];
        $this->settable = ['id', 'ref', 'name', 'qty', 'note', "own_$name", ...array_keys(self::TYPED), ...$texts];
        $this->columns = [...$this->settable, 'twice', 'touched'];

        $parent = $grammar->chance(15) ? $this : $parent;
        $canBeChild = $engine === 'InnoDB' && !in_array('ref', $this->key, true);
        $isChild = $parent?->canBeParent && $canBeChild && $grammar->chance(70);
        $this->parent = $isChild ? $parent : null;
        $nameType = $grammar->expand(self::NAMES, ['modern' => $grammar->expand($isMariaDb
            ? 'utf8mb4_{nopad_bin|general_nopad_ci|uca1400_ai_ci|uca1400_as_cs}'
            : 'utf8mb4_0900_{ai_ci|ai_ci|as_cs|bin}')]);
        $moreKeys = $grammar->weighted(self::MORE_KEYS);
        // MyISAM then counts for each value of ref.
        $canCount = str_starts_with($primary, 'id') || ($primary === 'ref, id' && $engine === 'MyISAM');
        $this->definition = $grammar->expand(
            "CREATE TABLE $name ({|||||hidden INT INVISIBLE, }
                id $this->idType NOT NULL<counter>, ref <ref>{|| DEFAULT 2},
                name $nameType{|| NOT NULL| DEFAULT 'a'| NOT NULL DEFAULT 'b'}, qty <qty> {|NOT NULL }DEFAULT {0|1},
                note INT, own_$name INT DEFAULT 3, code {BINARY|VARBINARY}(2),
                state ENUM('new', 'paid', '4', 'void') COLLATE utf8mb4_{general_ci|general_ci|bin}, day DATE,<texts>
                twice {INT DEFAULT 2|BIGINT AS ({qty * 2|note % 4|own_$name + 1|ASCII(RTRIM(name))}) {STORED|VIRTUAL}},
                touched DATETIME(6) DEFAULT '2020-01-01'{|| ON UPDATE CURRENT_TIMESTAMP(6)}<keys>
                {|||, KEY (state), KEY (day), KEY (code)|, UNIQUE (code)|, UNIQUE (state, day)}<parent>
            ) ENGINE $engine",
            [
                'counter' => $canCount && $grammar->chance(70) ? ' AUTO_INCREMENT' : '',
                'ref' => $isChild ? $parent->idType : $grammar->weighted(self::INTEGERS),
                'texts' => implode(array_map(
                    static fn (string $text) => " $text VARCHAR(20) DEFAULT 'plum', FULLTEXT ($text),",
                    $texts,
                )),
                'qty' => $grammar->weighted(self::QUANTITIES),
                'keys' => ($primary ? ", PRIMARY KEY ($primary)" : '')
                    . (str_contains($nameType, "'b'") ? str_replace('(1)', '', $moreKeys) : $moreKeys),
                'parent' => !$isChild ? '' : $grammar->expand(", FOREIGN KEY (ref) REFERENCES $parent->name (id)
                    ON DELETE {CASCADE|CASCADE|SET NULL} ON UPDATE {CASCADE|CASCADE|CASCADE|SET NULL|RESTRICT}"),
            ],
        );
    }
}
