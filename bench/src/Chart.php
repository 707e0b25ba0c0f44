<?php

declare(strict_types=1);

namespace Bench;

/** Draws one column of the tables as bars. Each table has its own scale. */
final class Chart
{
    private const WIDTH = 760;
    private const LABEL_WIDTH = 230;
    private const LONGEST_BAR = 440;
    private const LINE_HEIGHT = 26;

    /**
     * Null if no table has the column.
     *
     * @param list<Table> $tables
     */
    public static function svg(array $tables, string $column): ?string
    {
        $shapes = '';
        $y = 0;
        foreach ($tables as $table) {
            $values = array_filter(array_map(static fn (array $row) => $row[$column] ?? null, $table->rows));
            if ($values === []) {
                continue;
            }
            $y += self::LINE_HEIGHT + 10;
            $title = htmlspecialchars("$table->title ($column)");
            $shapes .= "<text x=\"20\" y=\"$y\" font-weight=\"bold\">$title</text>\n";
            foreach ($values as $name => $value) {
                $y += self::LINE_HEIGHT;
                $shapes .= self::bar($name, $value, max($values), $y);
            }
        }
        $size = sprintf('width="%d" height="%d"', self::WIDTH, $y + self::LINE_HEIGHT);

        return $shapes === '' ? null : <<<SVG
            <svg xmlns="http://www.w3.org/2000/svg" $size font-family="sans-serif" font-size="13" fill="#26241f">
            <rect $size fill="#fff"/>
            $shapes</svg>

            SVG;
    }

    private static function bar(string $name, float $value, float $greatest, int $y): string
    {
        $length = max(1, round($value / $greatest * self::LONGEST_BAR));

        return sprintf(
            '<g transform="translate(%d %d)"><text x="-10" text-anchor="end">%s</text>'
            . '<rect y="-13" width="%d" height="17" rx="3" fill="%s"/><text x="%d">%s</text></g>' . "\n",
            self::LABEL_WIDTH,
            $y,
            htmlspecialchars($name),
            $length,
            str_contains($name, Variant::Database->value) ? '#2c8a63' : '#b3ada1',
            $length + 8,
            Table::format($value),
        );
    }
}
