<?php

/** public/compare.js loads the pages and draws the charts. */

declare(strict_types=1);

?>
<h1>With and without the cache</h1>
<p class="lead">
  Your browser loads four pages of the shop by turns, with the switch in each position. The bars show medians, as the
  server measured them.
</p>
<p class="run"><button id="run" disabled>Run again</button> <span id="status" role="status"></span></p>
<noscript><p class="notice error">This page needs JavaScript. The switch in the bar works without it.</p></noscript>
<p class="legend">
  <span class="off">Cache off</span> <span class="on">Queries cached</span> <span class="pages">Pages cached</span>
</p>
<div class="panels">
  <section class="panel"><h2>Time to build the page</h2><div id="time"></div></section>
  <section class="panel"><h2>Queries sent to the database</h2><div id="queries"></div></section>
</div>
<script type="module" src="/compare.js"></script>
