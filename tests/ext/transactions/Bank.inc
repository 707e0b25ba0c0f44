<?php

declare(strict_types=1);

namespace Tests;

use Harness\Door;

/**
 * Customers who each have a checking account, a savings account and a loan, in two tables. Transfers move money among
 * one customer's accounts, so an audit that sees a single state of the database always finds the same total.
 */
final class Bank
{
    public const HITS_PER_BYTE = 100;

    private const TOTAL = 300;
    private const CUSTOMERS = 8;
    private const BEGINNINGS = ['BEGIN', 'START TRANSACTION READ ONLY', 'START TRANSACTION WITH CONSISTENT SNAPSHOT'];

    /** @var list<Door> */
    private readonly array $doors;

    /**
     * @param array{string, string, string} $login
     * @param string $stopFile work goes on until it exists
     */
    public function __construct(array $login, private readonly string $stopFile)
    {
        $this->doors = array_map(static fn (string $name) => Door::open($name, $login), Door::names());
    }

    public static function tables(): string
    {
        $sql = 'CREATE TABLE account (id INT PRIMARY KEY, customer INT, balance INT);
            CREATE TABLE loan (customer INT PRIMARY KEY, balance INT);';
        for ($customer = 0; $customer < self::CUSTOMERS; $customer++) {
            $sql .= "INSERT INTO account VALUES (2 * $customer, $customer, 100), (2 * $customer + 1, $customer, 100);
                INSERT INTO loan VALUES ($customer, 100);";
        }

        return $sql;
    }

    /**
     * Each teller has half of the customers, so none waits for a lock. One transfer in five is rolled back half done.
     *
     * @param string $progressFile gets a byte for each transfer
     */
    public function keepTransferring(int $teller, string $progressFile): void
    {
        while (!file_exists($this->stopFile)) {
            $door = $this->doors[array_rand($this->doors)];
            $customer = 2 * mt_rand(0, self::CUSTOMERS / 2 - 1) + $teller;
            $accounts = $this->accountsOf($customer);
            $amount = mt_rand(1, 50);
            $door->execute('BEGIN');
            $door->execute("UPDATE {$accounts[0][0]} SET balance = balance - ? WHERE {$accounts[0][1]}", [$amount]);
            // Were this read shared, an auditor would see half a transfer.
            $this->total($door, $customer);
            if (mt_rand(1, 5) > 1) {
                $door->execute("UPDATE {$accounts[1][0]} SET balance = balance + ? WHERE {$accounts[1][1]}", [$amount]);
                $door->execute('COMMIT');
            } else {
                $door->execute('ROLLBACK');
            }
            file_put_contents($progressFile, '.', FILE_APPEND);
            usleep(mt_rand(0, 40_000));
        }
    }

    /**
     * @param string $progressFile grows with the hits
     * @return array{audits: int, wrong: int, reads: int, hits: int}
     */
    public function keepAuditing(string $progressFile): array
    {
        $first = $told = \SelectCache\stats()['hits'];
        for ($audits = $wrong = 0; !file_exists($this->stopFile);) {
            $door = $this->doors[array_rand($this->doors)];
            $door->execute(self::BEGINNINGS[array_rand(self::BEGINNINGS)]);
            for ($left = mt_rand(1, 3 * self::CUSTOMERS); $left > 0; $left--, $audits++) {
                // Now and then an audit dawdles, so that transfers commit in its midst.
                $total = $this->total($door, mt_rand(0, self::CUSTOMERS - 1), dawdles: mt_rand(1, 300) === 1);
                $wrong += (int) ($total !== self::TOTAL);
            }
            $door->execute('COMMIT');
            if (\SelectCache\stats()['hits'] >= $told + self::HITS_PER_BYTE) {
                $told += self::HITS_PER_BYTE;
                file_put_contents($progressFile, '.', FILE_APPEND);
            }
        }
        $hits = \SelectCache\stats()['hits'] - $first;

        return ['audits' => $audits, 'wrong' => $wrong, 'reads' => 3 * $audits, 'hits' => $hits];
    }

    private function total(Door $door, int $customer, bool $dawdles = false): int
    {
        $total = 0;
        foreach ($this->accountsOf($customer) as [$table, $condition]) {
            $total += $door->value("SELECT balance FROM $table WHERE $condition");
            $dawdles && usleep(30_000);
        }

        return $total;
    }

    /** @return list<array{string, string}> a table and a condition for each, in a random order */
    private function accountsOf(int $customer): array
    {
        $first = 2 * $customer;
        $accounts = [['account', "id = $first"], ['account', 'id = ' . ($first + 1)], ['loan', "customer = $customer"]];
        shuffle($accounts);

        return $accounts;
    }
}
