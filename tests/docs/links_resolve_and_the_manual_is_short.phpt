--TEST--
Every relative link in the documents leads to a file and a heading, and the manual has at most 10,000 words
--FILE--
<?php
function prose(string $page): string
{
    return preg_replace('/^( *)```.*?^\1```/ms', '', file_get_contents($page));
}

/** The anchors that GitHub gives a page's headings. */
function anchors(string $page): array
{
    preg_match_all('/^#+ +(.*)/m', prose($page), $headings);

    return str_replace(' ', '-', preg_replace('/[^\w -]/u', '', array_map(strtolower(...), $headings[1])));
}

function links(string $page): array
{
    preg_match_all('/(?:\]\(|src=")(?![a-z]+:)([^)"\s]+)/', preg_replace('/`[^`\n]*`/', '', prose($page)), $links);

    return $links[1];
}

chdir(__DIR__ . '/../..');
$manual = ['README.md', ...glob('docs/*.md')];

$checked = 0;
foreach ([...$manual, 'CHANGELOG.md', 'CONTRIBUTING.md', ...glob('docs/*/*.md')] as $page) {
    foreach (links($page) as $link) {
        [$path, $anchor] = explode('#', $link) + [1 => null];
        $target = $path === '' ? $page : dirname($page) . "/$path";
        if (!file_exists($target)) {
            echo "$page: no file for $link\n";
        } elseif ($anchor !== null && !in_array($anchor, anchors($target), true)) {
            echo "$page: no heading for $link\n";
        }
        $checked++;
    }
}
echo $checked >= 50 ? "The links were checked\n" : "Only $checked links were found\n";

// As wc -w counts them: code and a table's bars are words too.
$words = preg_match_all('/\S+/', implode("\n", array_map(file_get_contents(...), $manual)));
echo $words <= 10_000 ? "The manual is short enough\n" : "The manual has $words words\n";
?>
--EXPECT--
The links were checked
The manual is short enough
