<?php

declare(strict_types=1);

namespace Shop\Data;

/** What a visitor typed into the search box, reduced to words. No operator of MySQL's full-text syntax survives. */
final class SearchText
{
    /** InnoDB indexes no shorter word. */
    public const SHORTEST_WORD = 3;
    public const LONGEST_TEXT = 80;

    /** The words of that length or more that InnoDB leaves out of its index, and "and". */
    private const STOP_WORDS = [
        'about', 'and', 'are', 'com', 'for', 'from', 'how', 'that', 'the', 'this', 'und', 'was', 'what', 'when',
        'where', 'who', 'will', 'with', 'www',
    ];

    public readonly string $typed;

    /** @var list<string> */
    public readonly array $words;

    public function __construct(string $typed)
    {
        $this->typed = trim(mb_scrub($typed));
        preg_match_all('/[\p{L}\p{N}]{' . self::SHORTEST_WORD . ',}/u', mb_strtolower($this->typed), $found);
        $words = array_diff($found[0], self::STOP_WORDS);
        // Words match as prefixes, so without its "s" a plural also finds the singular.
        $this->words = array_values(array_unique(preg_replace('/(?<=...)s$|(?<=ch)es$/u', '', $words)));
    }

    public function isTooLong(): bool
    {
        return mb_strlen($this->typed) > self::LONGEST_TEXT;
    }

    /** For AGAINST (... IN BOOLEAN MODE): each word must begin a word of the name. */
    public function fullText(): string
    {
        return '+' . implode('* +', $this->words) . '*';
    }
}
