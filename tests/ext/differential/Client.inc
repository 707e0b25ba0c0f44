<?php

namespace Differential;

use Harness\PhpProcess;

/** One connection, through one door, in another process. An answer is its rows in order, or an error number. */
final class Client
{
    private const SYNTAX_ERROR = 1064;

    private const STEP = <<<'PHP'
        $attempt = function () use ($doors, $name, $sql, $parameters) {
            try {
                $rows = array_map(serialize(...), $doors[$name]->query($sql, $parameters));
                sort($rows);
                return $rows;
            } catch (SelectCache\DatabaseException | PDOException | mysqli_sql_exception $error) {
                return Harness\Door::errorCode($error);
            }
        };
        PHP;

    /** @param array{string, string, string} $login */
    public function __construct(
        public readonly string $name,
        private readonly PhpProcess $process,
        public readonly string $door,
        public readonly array $login,
    ) {
        $this->reconnect();
    }

    public function reconnect(): void
    {
        $this->process->run('$doors[$name] = Harness\Door::open($door, $login)', [
            'name' => $this->name,
            'door' => $this->door,
            'login' => $this->login,
        ]);
    }

    /** Random statements may well fail, but never for their syntax. */
    public function run(string $sql, array $parameters = []): array|int
    {
        $answer = $this->step('return $attempt()', $sql, $parameters);

        return $answer === self::SYNTAX_ERROR ? throw new \LogicException("Not valid SQL: $sql") : $answer;
    }

    /** @return array{array|int, string, string} the answer, and lastQuery()'s outcome and reason */
    public function read(string $sql, array $parameters): array
    {
        $code = 'return [$attempt(), SelectCache\lastQuery()?->outcome->value, SelectCache\lastQuery()?->reason]';

        return $this->step($code, $sql, $parameters);
    }

    /** On the same connection, since a transaction, a setting or a temporary table may change the answer. */
    public function readDirectly(string $sql, array $parameters): array|int
    {
        $code = 'return [SelectCache\uncached($attempt), SelectCache\lastQuery()?->outcome->value]';
        [$answer, $outcome] = $this->step($code, $sql, $parameters);
        if ($outcome === 'hit' && is_array($answer)) {
            throw new \LogicException("$this->name: a direct read was a hit: $sql");
        }

        return $answer;
    }

    private function step(string $code, string $sql, array $parameters): mixed
    {
        return $this->process->run(self::STEP . $code, compact('sql', 'parameters') + ['name' => $this->name]);
    }
}
