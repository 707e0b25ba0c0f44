<?php

declare(strict_types=1);

namespace Bench\Stores;

use PDO;
use PDOStatement;
use Shop\Data\QueryLog;
use Shop\Data\Store;

/** Plain PDO at its quickest: a persistent link, opened on first use, and one round trip for each statement. */
class PdoStore implements Store
{
    private ?PDO $pdo = null;

    public function query(string $sql, array $parameters = []): array
    {
        return $this->run($sql, $parameters)->fetchAll(PDO::FETCH_ASSOC);
    }

    public function execute(string $sql, array $parameters = []): int
    {
        return $this->run($sql, $parameters)->rowCount();
    }

    public function transaction(callable $work): mixed
    {
        $this->pdo()->beginTransaction();
        try {
            $result = $work();
        } catch (\Throwable $error) {
            $this->pdo()->rollBack();
            throw $error;
        }
        $this->pdo()->commit();

        return $result;
    }

    public function lastInsertId(): int
    {
        return (int) $this->pdo()->lastInsertId();
    }

    public function log(): ?QueryLog
    {
        return null;
    }

    /** @param list<int|string> $parameters */
    private function run(string $sql, array $parameters): PDOStatement
    {
        $statement = $this->pdo()->prepare($sql);
        foreach ($parameters as $index => $value) {
            $statement->bindValue($index + 1, $value, is_int($value) ? PDO::PARAM_INT : PDO::PARAM_STR);
        }
        $statement->execute();

        return $statement;
    }

    private function pdo(): PDO
    {
        return $this->pdo ??= new PDO(
            getenv('SHOP_DSN'),
            getenv('SHOP_USER'),
            getenv('SHOP_PASSWORD'),
            [PDO::ATTR_PERSISTENT => true],
        );
    }
}
