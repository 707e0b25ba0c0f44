<?php

declare(strict_types=1);

namespace Differential\Rows;

/**
 * A random table. All have the same column names, so that any fits any statement, but for one column that is each
 * table's own: a subquery can reach the outer table by that name alone. Types, keys and engines differ.
 */
final class Table
{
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

    private readonly string $idType;
    private readonly bool $canBeParent;

    public function __construct(Grammar $grammar, public readonly string $name, ?self $parent, bool $isMariaDb)
    {
        $primary = $grammar->weighted(self::PRIMARY_KEYS);
        $engine = $grammar->chance(12) ? 'MyISAM' : 'InnoDB';
        $this->key = array_filter(explode(', ', $primary));
        $this->idType = $grammar->weighted(self::INTEGERS);
        $this->canBeParent = $primary === 'id' && $engine === 'InnoDB';
        $this->isSearchable = $grammar->chance(18);
        $texts = $this->isSearchable ? ['title', 'body'] : [];
        $this->settable = ['id', 'ref', 'name', 'qty', 'note', "own_$name", ...$texts];
        $this->columns = [...$this->settable, 'twice', 'touched'];

        $parent = $grammar->chance(15) ? $this : $parent;
        $canBeChild = $engine === 'InnoDB' && !in_array('ref', $this->key, true);
        $isChild = $parent?->canBeParent && $canBeChild && $grammar->chance(20);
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
                note INT, own_$name INT DEFAULT 3,<texts>
                twice {INT DEFAULT 2|BIGINT AS ({qty * 2|note % 4|own_$name + 1|ASCII(RTRIM(name))}) {STORED|VIRTUAL}},
                touched DATETIME(6) DEFAULT '2020-01-01'{|| ON UPDATE CURRENT_TIMESTAMP(6)}<keys><parent>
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
                    ON DELETE {CASCADE|SET NULL} ON UPDATE {CASCADE|SET NULL|RESTRICT}"),
            ],
        );
    }
}
