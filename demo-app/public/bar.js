// A stored page has the bar of the visit that built it. This adds what Server-Timing says of the present visit.

const timings = performance.getEntriesByType('navigation')[0].serverTiming;
const hit = timings.find((timing) => timing.name === 'selectcache-page');
const summary = document.querySelector('.bar summary');

function element(name, className, textContent) {
  return Object.assign(document.createElement(name), { className, textContent });
}

if (hit) {
  const built = `${summary.querySelector('b').textContent} by an earlier visit, with these queries. This one ran none.`;
  document.querySelector('.log').prepend(element('p', '', built));
  summary.replaceChildren(
    element('b', '', `${hit.duration.toFixed(2)} ms`),
    element('span', 'hit', 'whole page from the page cache'),
  );
}
