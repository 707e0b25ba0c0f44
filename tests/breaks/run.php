<?php

/** Applies each break of list.txt to a copy of the sources, and shows which of its tests catch it. */

declare(strict_types=1);

const SIMULATION = 'tests/unit/simulation';
const SOURCES = [
    'Makefile', 'VERSION', 'run', 'scripts', 'ext', 'server', 'follow', 'cli', 'harness',
    'tests/ext', 'tests/follow', 'tests/pages', SIMULATION,
];
const SCHEDULES = 'build/unsanitized/promise_test';
const BUILD_SETTINGS = 'BUILD=build CFLAGS="${CFLAGS:--O1}"';
const LONGEST_RUN = 300; // seconds

function fail(string $message): never
{
    fwrite(STDERR, "./run breaks: $message\n");
    exit(2);
}

/** @return array<string, array{test: string, edits: list<array<string, string|list<string>>>}> by name */
function readBreaks(string $path): array
{
    $breaks = [];
    $name = null;
    foreach (file($path, FILE_IGNORE_NEW_LINES) as $index => $line) {
        if (preg_match('/^== ([\w-]+): /', $line, $match) && !isset($breaks[$match[1]])) {
            $name = $match[1];
            $breaks[$name] = ['test' => SIMULATION, 'edits' => []];
            $edits = &$breaks[$name]['edits'];
        } elseif ($name !== null && preg_match('/^\? (.+\.phpt)$/', $line, $match)) {
            $breaks[$name]['test'] = $match[1];
        } elseif ($name !== null && str_starts_with($line, '@ ')) {
            $edits[] = ['file' => substr($line, 2), '-' => [], '+' => []];
        } elseif (!empty($edits) && preg_match('/^([-+])(?: (.*))?$/', $line, $match)) {
            $edits[array_key_last($edits)][$match[1]][] = $match[2] ?? '';
        } elseif ($line !== '' && $line[0] !== '#') {
            fail(sprintf('line %d of %s is not understood', $index + 1, $path));
        }
    }
    return $breaks;
}

/** @return list<string> the files in these places, relative to the folder */
function filesIn(string $folder): array
{
    $command = sprintf('(cd %s && find -L %s -type f) 2>/dev/null', escapeshellarg($folder), implode(' ', SOURCES));
    exec($command, $files);
    return $files;
}

/**
 * Writes only what differs, so that make builds only that.
 *
 * @param array<string, string> $edited contents, by file
 */
function updateCopy(string $copy, array $edited): void
{
    $files = filesIn('.');
    foreach (array_diff(filesIn($copy), $files) as $gone) {
        unlink("$copy/$gone");
        array_map(unlink(...), glob("$copy/build/release/*.a"));
    }
    foreach ($files as $file) {
        $contents = $edited[$file] ?? file_get_contents($file);
        if (!is_file("$copy/$file") || file_get_contents("$copy/$file") !== $contents) {
            is_dir(dirname("$copy/$file")) || mkdir(dirname("$copy/$file"), recursive: true);
            file_put_contents("$copy/$file", $contents);
            chmod("$copy/$file", fileperms($file));
        }
    }
}

/**
 * @param list<array{file: string, '-': list<string>, '+': list<string>}> $edits
 * @return array<string, string> contents, by file
 */
function applyEdits(array $edits): array
{
    $edited = [];
    foreach ($edits as ['file' => $file, '-' => $old, '+' => $new]) {
        $contents = $edited[$file] ?? (is_file($file) ? file_get_contents($file) : '');
        $edited[$file] = str_replace(implode("\n", $old), implode("\n", $new), $contents, $count);
        if ($count !== 1) {
            throw new RuntimeException("its old text is in $file $count times");
        }
    }
    return $edited;
}

/** @param array<string> $targets */
function build(string $copy, array $targets): void
{
    $make = BUILD_SETTINGS . ' make --silent --jobs="${JOBS:-$(nproc)}" WARNINGS=-w ' . implode(' ', $targets);
    exec(sprintf('cd %s && %s 2>&1', escapeshellarg($copy), $make), $errors, $status);
    if ($status !== 0) {
        throw new RuntimeException("it does not build\n" . implode("\n", $errors));
    }
}

/** @return list<string> what fails. A crash is no catch: it shows that the break is badly made. */
function runTest(string $copy, string $test): array
{
    return $test === SIMULATION ? runSimulation($copy) : runPhpt($copy, $test);
}

/** @return list<string> the test, if it fails, with the first line that it should not have printed */
function runPhpt(string $copy, string $test): array
{
    build($copy, ['all']);
    $command = sprintf('%s timeout %d ./run test %s 2>&1', BUILD_SETTINGS, LONGEST_RUN, escapeshellarg($test));
    exec('cd ' . escapeshellarg($copy) . " && $command", $lines, $status);
    $output = implode("\n", $lines);
    if ($status === 0 && !str_starts_with(end($lines), '0 passed')) {
        return [];
    }
    if (!preg_match('/^\d+\+ (.*)/m', $output, $first) || preg_match('/Termsig|Fatal error|timed out/', $output)) {
        throw new RuntimeException("$test is skipped, crashes or hangs\n$output");
    }
    return ["$test ($first[1])"];
}

/** @return list<string> the plain tests that fail, or else the mixes of schedules, which take far longer */
function runSimulation(string $copy): array
{
    $programs = array_map(
        static fn (string $source) => 'build/unsanitized/' . basename($source, '.c'),
        glob('tests/unit/simulation/*_test.c'),
    );
    return runPrograms($copy, array_diff($programs, [SCHEDULES])) ?: runPrograms($copy, [SCHEDULES]);
}

/**
 * @param array<string> $programs
 * @return list<string> the tests that fail
 */
function runPrograms(string $copy, array $programs): array
{
    build($copy, $programs);
    $failed = [];
    foreach ($programs as $program) {
        $lines = [];
        exec(sprintf('timeout %d %s 2>&1', LONGEST_RUN, escapeshellarg("$copy/$program")), $lines, $status);
        $output = implode("\n", $lines);
        if ($status >= 124 || str_contains($output, 'failed with exception')) {
            throw new RuntimeException(basename($program) . ' crashes or hangs: ' . end($lines));
        }
        $failed = [...$failed, ...failuresIn($output)];
    }
    return $failed;
}

/** @return list<string> each failed test. One of schedules counts only if some were broken, and tells how many. */
function failuresIn(string $output): array
{
    $failed = [];
    foreach (array_slice(explode('[ RUN      ] ', $output), 1) as $section) {
        $name = strtok($section, "\n");
        $hasSchedules = preg_match('/^(\d+) schedules, (\d+) broken/m', $section, $counts);
        $hasFailed = !preg_match('/^\[ +(OK|SKIPPED) +\]/m', $section);
        if ($hasFailed && !$hasSchedules) {
            $failed[] = $name;
        } elseif ($hasFailed && $counts[2] > 0) {
            $failed[] = "$name ($counts[2] of $counts[1] schedules)";
        }
    }
    return $failed;
}

$breaks = readBreaks(__DIR__ . '/list.txt');
$names = array_slice($argv, 1) ?: array_keys($breaks);
foreach (array_diff($names, array_keys($breaks)) as $unknown) {
    fail("there is no break '$unknown'; these exist: " . implode(' ', array_keys($breaks)));
}
$copy = getenv('SELECTCACHE_BUILD') . '/breaks';
try {
    updateCopy($copy, []);
    foreach (array_unique(array_map(static fn (string $name) => $breaks[$name]['test'], $names)) as $test) {
        $failed = runTest($copy, $test);
        $failed === [] || throw new RuntimeException('these tests fail: ' . implode(', ', $failed));
    }
} catch (RuntimeException $error) {
    fail('with no break, ' . $error->getMessage());
}

$uncaught = 0;
foreach ($names as $name) {
    try {
        updateCopy($copy, applyEdits($breaks[$name]['edits']));
        $failed = runTest($copy, $breaks[$name]['test']) ?: throw new RuntimeException('no test catches it');
        echo "CAUGHT $name\n    ", implode("\n    ", $failed), "\n";
    } catch (RuntimeException $error) {
        echo "FAILED $name: {$error->getMessage()}\n";
        $uncaught++;
    }
}
echo count($names) - $uncaught, " caught, $uncaught failed\n";
exit($uncaught > 0 ? 1 : 0);
