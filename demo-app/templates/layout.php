<?php

/**
 * @var Http\Page $page
 * @var Http\Request $request
 * @var ?Data\QueryLog $log
 * @var list<array<string, mixed>> $departments
 */

declare(strict_types=1);

namespace Shop;

?>
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title><?= e($page->title) ?> · Larder &amp; Loom</title>
<link rel="stylesheet" href="/shop.css">
<link rel="stylesheet" href="/tools.css">
<link rel="icon" href="/icon.svg">
</head>
<body>
<header class="masthead wrap">
  <a class="logo" href="/">Larder <i>&amp;</i> Loom</a>
  <form action="/search" role="search">
    <input type="search" name="q" value="<?= e($request->text('q')) ?>" placeholder="Try “teal kettle”"
      aria-label="Search the shop">
    <button>Search</button>
  </form>
  <nav aria-label="Departments">
<?php foreach ($departments as $department) : ?>
    <a href="/#department-<?= $department['id'] ?>"><?= e($department['name']) ?></a>
<?php endforeach ?>
  </nav>
</header>
<main class="wrap">
<?php show($page->template, $page->variables + ['departments' => $departments, 'request' => $request]) ?>
</main>
<footer class="wrap">
  A demo of selectcache. Its products, makers and reviews are invented, and nothing is charged or shipped.
</footer>
<?php if ($log !== null) {
    show('bar', ['log' => $log, 'request' => $request]);
} ?>
</body>
</html>
