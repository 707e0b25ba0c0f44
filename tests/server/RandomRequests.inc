<?php

namespace ServerTest;

/**
 * Requests over a few keys, mostly valid, from the seeded mt_rand(). Arithmetic only comes first in a pipeline:
 * whether memcached pads a number depends on whether an earlier reply with that item has been sent yet.
 */
final class RandomRequests
{
    public static function text(int $position): string
    {
        $key = self::key();
        $value = self::value();
        $length = strlen($value);
        $quiet = self::pick('', '', '', '', ' noreply', ' ');
        $header = "$key " . self::rarely('x', self::pick(0, 0, 7, 4294967295)) . ' ' . self::ttl() . " $length";
        $data = self::rarely("{$value}xx", $value);

        return match (mt_rand(0, $position === 0 ? 27 : 15)) {
            0, 1, 2 => self::pick('set', 'set', 'add', 'replace', 'append', 'prepend') . " $header$quiet\r\n$data",
            3 => "cas $header " . self::pick('{cas}', '{cas}', '{older}', 0, 'x') . "$quiet\r\n$data",
            4, 5 => self::pick('get', 'gets', 'gat ' . self::ttl(), 'gats ' . self::ttl()) . " $key  " . self::key(),
            6 => "delete $key" . self::pick('', '', ' 0', ' 5') . $quiet,
            7 => "touch $key " . self::ttl() . $quiet,
            8, 9, 10 => self::meta('mg', '', 'vvvqkcftshluOTNRP'),
            11, 12, 13 => self::meta('ms', " $length", 'qkcOTFCM') . "\r\n$data",
            14 => self::meta('md', '', 'qkOCIIT'),
            15 => self::oddity($key),
            16, 17, 18, 19, 20 => self::pick('incr', 'decr') . " $key " . self::number() . $quiet,
            // memcached gives T to the old item if the number grows longer, so T only comes with a decrement.
            21 => "ma $key MD t T" . self::pick(0, 5000, 9000),
            default => self::meta('ma', '', 'vvqkctONJDCM'),
        } . "\r\n";
    }

    /** @return array{int, string, string, string, int} as Conversation::binary() takes it */
    public static function binary(int $position): array
    {
        $key = self::pick('a', 'b', "with space\r\n\0", str_repeat('k', 250));
        $ttl = pack('N', self::pick(0, 5000, 2592001));
        $cas = self::pick(0, 0, 0, 1, 1, 2);
        $flags = pack('N', self::pick(0, 9));
        $counter = pack('JJ', self::pick(1, 90, -1), mt_rand(0, 999)) . self::pick($ttl, "\xff\xff\xff\xff");

        return match (mt_rand(0, $position === 0 ? 18 : 10)) {
            0, 1, 2 => [self::pick(0x01, 0x02, 0x03, 0x11, 0x12, 0x13), $flags . $ttl, $key, self::value(), $cas],
            3 => [self::pick(0x0e, 0x0f, 0x19, 0x1a), '', $key, self::value(), $cas],
            4, 5, 6 => [self::pick(0x00, 0x09, 0x0c, 0x0d), '', $key, '', 0],
            7 => [self::pick(0x04, 0x14), '', $key, '', $cas],
            8, 9 => [self::pick(0x1c, 0x1d, 0x1e, 0x23, 0x24), $ttl, $key, '', 0],
            10 => self::pick([0x50, '', '', '', 0], [0x10, '', 'nonsense', '', 0]),
            default => [self::pick(0x05, 0x06, 0x15, 0x16), $counter, $key, '', $cas],
        };
    }

    private static function meta(string $command, string $length, string $letters): string
    {
        $encoded = mt_rand(0, 5) === 0;
        // memcached forgets that a key was encoded when N or an append makes the item, and returns it raw.
        $letters = $encoded && $command === 'mg' ? str_replace('k', '', $letters) : $letters;
        $chosen = array_unique(str_split(substr(str_shuffle($letters), 0, mt_rand(0, 7))));
        $flags = array_map(fn ($letter) => $letter . match ($letter) {
            'O' => 'x1',
            'T', 'N' => self::rarely('x', self::pick(0, 5000, 9000)),
            'R' => self::pick(0, 3000, 7000, 20000),
            'F' => self::rarely('x', self::pick(0, 3)),
            'C' => self::pick('{cas}', '{cas}', '{older}', 0),
            'J', 'D' => self::number(),
            'M' => self::rarely('XY', self::pick(...str_split($command === 'ms' ? 'SEAPRx' : 'I+D-x'))),
            default => '',
        }, $chosen);
        $key = $encoded ? self::rarely('!!!!', base64_encode("a b\0")) . "$length b" : self::key() . $length;

        return "$command $key " . implode(' ', $flags) . self::rarely(self::pick(' x', ' k k'), '');
    }

    private static function oddity(string $key): string
    {
        $long = str_repeat('k', 251);

        return self::pick(
            self::pick('', ' ', 'bogus', "GET $key", 'get', 'mg', 'ms', "ms $key", "ms $key -1", "set $key 0 0"),
            self::pick("set $key 0 0 -1", "incr $key", "touch $key", 'delete', "delete $key 0 0 0", 'stats x', 'gat 5'),
            self::pick("delete $long", "incr $long 1", "touch $long 1", "mg $long", "md $long", "set $long 0 0 1\r\nx"),
            self::pick('flush_all x', 'verbosity', 'verbosity 0', 'verbosity x', "mg $key" . str_repeat(' v', 18)),
            "mg $key u O" . str_repeat('o', 40),
            "ms $key 1 I C1 T9000\r\n5",
            "ms $key 1 T5000 I C" . PHP_INT_MAX . "\r\n5",
            self::rarely("set $key 0 0 1048577\r\n" . str_repeat('x', 1048577), "set $key 0 -1 1\r\nx"),
        );
    }

    private static function key(): string
    {
        return self::pick('a', 'b', 'c', 'noreply', 'é', str_repeat('k', 250));
    }

    private static function value(): string
    {
        // In short lines, because after a bad header it is read as commands, and memcached hangs up on a long one.
        $large = str_repeat(str_repeat('L', 998) . "\r\n", 8) . str_repeat('L', mt_rand(0, 999));

        return self::rarely($large, self::pick('', '5', '100', ' 7 ', 'text', "x\r\ny", '18446744073709551615'));
    }

    private static function number(): string
    {
        return self::rarely(self::pick('x', '-1', '18446744073709551616'), self::pick(1, 95, '18446744073709551615'));
    }

    private static function ttl(): string
    {
        return self::rarely('x', self::pick(0, 0, 5000, 9000, 2592001));
    }

    private static function pick(mixed ...$choices): mixed
    {
        return $choices[mt_rand(0, count($choices) - 1)];
    }

    private static function rarely(string $rare, string $usual): string
    {
        return mt_rand(0, 24) === 0 ? $rare : $usual;
    }
}
