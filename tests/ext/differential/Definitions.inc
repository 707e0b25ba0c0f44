<?php

namespace Differential;

/**
 * Random DDL: the schemas to start from, and changes to them. Triggers and cascades lead from earlier tables to
 * later ones, in either schema, so that few statements fail for going in a circle.
 */
final class Definitions
{
    public const PASSWORD = 'not-a-secret';

    /** In the order in which effects flow. */
    private array $tables;

    public function __construct(private readonly Statements $sql)
    {
        $this->tables = Statements::tables();
    }

    /** @return list<string> */
    public function initial(): array
    {
        $statements = array_merge(...array_map($this->table(...), $this->tables));
        foreach (Statements::SCHEMAS as $schema) {
            array_push($statements, ...$this->routines($schema));
        }
        foreach (Statements::VIEWS as $view) {
            array_push($statements, $this->view('a', $view), $this->view('b', $view));
        }
        for ($i = 0; $i < 4; $i++) {
            array_push($statements, ...$this->foreignKey(), ...$this->trigger());
        }

        return array_map($this->sql->text(...), [...$statements, ...$this->accounts()]);
    }

    /** @return list<string> */
    public function change(): array
    {
        $table = $this->sql->pick($this->tables);
        $schema = $this->sql->pick(Statements::SCHEMAS);

        return array_map($this->sql->text(...), $this->sql->pick([
            fn () => ["ALTER TABLE $table {ADD extra INT DEFAULT <new>|DROP extra|ENGINE = MyISAM|ENGINE = InnoDB}"],
            fn () => ["DROP TABLE $table", ...$this->table($table)],
            fn () => ["RENAME TABLE $schema.t3 TO $schema.away, $schema.t4 TO $schema.t3, $schema.away TO $schema.t4"],
            fn () => ["{TRUNCATE $table|CALL $schema.empty_one()}"],
            fn () => [$this->view($schema, $this->sql->pick(Statements::VIEWS))],
            fn () => ["DROP PROCEDURE $schema.work", $this->work($schema)],
            fn () => ["{REVOKE SELECT ON $table FROM|GRANT SELECT ON $table TO} narrow"],
            $this->foreignKey(...),
            $this->trigger(...),
            $this->trigger(...),
        ])());
    }

    private function table(string $name): array
    {
        return [
            "CREATE TABLE $name (id INT PRIMARY KEY, p INT, v INT, s VARCHAR(9))"
                . ' ENGINE = {InnoDB|InnoDB|InnoDB|InnoDB|MyISAM}',
            "INSERT INTO $name VALUES " . implode(', ', array_map(fn ($id) => "($id, $id, <new>, 'é')", range(1, 5))),
        ];
    }

    /** v2 may stand on a v1, and v3 on a v2. */
    private function view(string $schema, string $name): string
    {
        $lower = $name === 'v1' ? 't1' : 'v' . ($name[1] - 1);
        $source = "{a|b}.{t1|t2|t3|t4|$lower|$lower}";

        return "CREATE OR REPLACE VIEW $schema.$name AS SELECT x.id, x.p, " . $this->sql->pick([
            "x.v, x.s FROM $source x",
            "x.v, x.s FROM $source x WHERE x.s <> 'a''b' OR x.id IN (SELECT p FROM $source)",
            "y.v, x.s FROM $source x JOIN $source y ON y.id = x.id",
        ]);
    }

    private function work(string $schema): string
    {
        return "CREATE PROCEDURE $schema.work(n INT) BEGIN DECLARE i INT DEFAULT 0; again: WHILE i < 2 DO"
            . " SET i = i + 1; UPDATE {a.|b.|}t4 SET v = v + 1, s = 'it''s' WHERE id <> n AND s <> 'that''s';"
            . ' END WHILE again; END';
    }

    private function routines(string $schema): array
    {
        return [
            $this->work($schema),
            "CREATE PROCEDURE $schema.set_zone(zone TEXT) SET time_zone = zone",
            "CREATE PROCEDURE $schema.tell(found BOOL) SELECT CONCAT(IF(found, FOUND_ROWS(), ROW_COUNT())) AS told",
            "CREATE PROCEDURE $schema.empty_one() TRUNCATE {t3|t4}",
            "CREATE FUNCTION $schema.total() RETURNS INT READS SQL DATA RETURN (SELECT SUM(v) FROM {t1|a.t2|b.t3})",
            "CREATE FUNCTION $schema.bump(n INT) RETURNS INT DETERMINISTIC"
                . ' BEGIN UPDATE {t3|a.t4|b.t4} SET v = v + n; RETURN n; END',
            "CREATE VIEW $schema.totalled AS SELECT $schema.total() AS total",
            "CREATE VIEW $schema.bumping AS SELECT $schema.bump(1) AS n",
        ];
    }

    /** @return array{string, string} */
    private function earlierAndLater(): array
    {
        $earlier = $this->sql->pick(range(0, count($this->tables) - 2));

        return [$this->tables[$earlier], $this->sql->pick(array_slice($this->tables, $earlier + 1))];
    }

    private function foreignKey(): array
    {
        [$parent, $child] = $this->earlierAndLater();
        $name = 'parent_of_' . strtr($child, '.', '_');

        return [
            "ALTER TABLE $child DROP FOREIGN KEY $name",
            "UPDATE $child SET p = (SELECT id FROM $parent x WHERE x.id = $child.id)",
            "ALTER TABLE $child ADD CONSTRAINT $name FOREIGN KEY (p) REFERENCES $parent (id)"
                . ' ON DELETE {CASCADE|SET NULL} ON UPDATE {CASCADE|CASCADE|SET NULL|RESTRICT}',
        ];
    }

    /** The quotes around the effect are there because information_schema garbles them. */
    private function trigger(): array
    {
        [$table, $target] = $this->earlierAndLater();
        $name = $this->sql->text("{$table}_{one|two}");
        $effect = "{UPDATE $target SET v = v + 1|UPDATE $target SET v = v + 1|DELETE FROM $target WHERE id = <id>"
            . "|INSERT IGNORE $target (id, v) VALUES (<id>, <new>)|CALL work(1)|DO bump(1)}";
        $block = "BEGIN DECLARE note TEXT DEFAULT 'it''s'; IF note <> '\\\\' THEN $effect; END IF;"
            . " SET note = 'it''s'; END";

        return [
            "DROP TRIGGER IF EXISTS $name",
            "CREATE TRIGGER $name {BEFORE|AFTER} {INSERT|UPDATE|UPDATE|DELETE} ON $table FOR EACH ROW "
                . $this->sql->pick([$effect, $block]),
        ];
    }

    /** `app` has the grants that the manual asks for; `narrow` sees no trigger, view text or routine. */
    private function accounts(): array
    {
        $password = self::PASSWORD;
        $statements = ["CREATE USER app IDENTIFIED BY '$password', narrow IDENTIFIED BY '$password'"];
        foreach (Statements::SCHEMAS as $schema) {
            $statements[] = "GRANT EXECUTE, CREATE TEMPORARY TABLES, LOCK TABLES ON $schema.* TO app, narrow";
            $statements[] = "GRANT SELECT, INSERT, UPDATE, DELETE, SHOW VIEW, TRIGGER ON $schema.* TO app";
            foreach ([...Statements::TABLES, ...Statements::VIEWS] as $name) {
                $statements[] = "GRANT SELECT, INSERT, UPDATE, DELETE ON $schema.$name TO narrow";
            }
        }

        return $statements;
    }
}
