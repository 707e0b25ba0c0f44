// Loads shop pages in each position of the cache switch, and charts what their Server-Timing headers report.

const PAGES = { Home: '/?', Category: '/category/1?', Product: '/product/1?', Search: '/search?q=teal+kettle&' };
const MODES = ['off', 'on', 'pages'];
const ROW_HEIGHT = 86;
const LABEL_WIDTH = 76;
const ROUNDS = 15;

const button = document.getElementById('run');
const status = document.getElementById('status');

async function load(path, mode) {
  const response = await fetch(`${path}cache=${mode}`);
  if (!response.ok) {
    throw new Error(`${response.url} answered ${response.status}`);
  }
  await response.text();
  const timing = response.headers.get('Server-Timing');
  // On a page from the page cache, the shop's own figures are those of the visit that built it.
  const hit = timing.match(/selectcache-page;dur=([\d.]+)/);
  return hit ? { time: Number(hit[1]), queries: 0 } : {
    time: Number(timing.match(/page;dur=([\d.]+)/)[1]),
    queries: Number(timing.match(/database;desc=(\d+)/)[1]),
  };
}

function median(samples, measure) {
  const sorted = samples.map((sample) => sample[measure]).sort((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)];
}

function shape(name, attributes, text = '') {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return element;
}

function drawChart(measure, results, format, describeGain) {
  const panel = document.getElementById(measure);
  const rows = results.map((result) => ({
    name: result.name,
    ...Object.fromEntries(MODES.map((mode) => [mode, median(result[mode], measure)])),
  }));
  const longest = Math.max(...rows.flatMap((row) => MODES.map((mode) => row[mode])));
  // One unit is one pixel, so that the text keeps its size on a phone.
  const right = panel.clientWidth;
  const chart = shape('svg', { class: 'chart', viewBox: `0 0 ${right} ${rows.length * ROW_HEIGHT}` });
  rows.forEach((row, index) => {
    const top = index * ROW_HEIGHT;
    chart.append(shape('text', { class: 'name', y: top + 13 }, row.name));
    chart.append(shape('text', { class: 'gain', x: right, y: top + 13 }, describeGain(row)));
    MODES.forEach((mode, line) => {
      const width = Math.max(2, (row[mode] / longest) * (right - LABEL_WIDTH));
      const y = top + 21 + line * 18;
      chart.append(shape('rect', { class: mode, y, width, height: 14, rx: 3 }));
      chart.append(shape('text', { x: width + 6, y: y + 11 }, format(row[mode])));
    });
  });
  panel.replaceChildren(chart);
}

function describeSpeed({ off, on, pages }) {
  return `${(off / on).toFixed(1)}× and ${(off / pages).toFixed(1)}× as fast`;
}

async function compare() {
  const results = Object.keys(PAGES).map((name) => ({ name, off: [], on: [], pages: [] }));
  for (let round = 1; round <= ROUNDS; round++) {
    status.textContent = `Round ${round} of ${ROUNDS}…`;
    for (const result of results) {
      for (const mode of MODES) {
        result[mode].push(await load(PAGES[result.name], mode));
      }
    }
    drawChart('time', results, (time) => `${time.toFixed(2)} ms`, describeSpeed);
    drawChart('queries', results, String, ({ off, on }) => `${off - on} saved`);
  }
  return `Done: ${ROUNDS * results.length * MODES.length} page loads.`;
}

async function run() {
  button.disabled = true;
  status.textContent = await compare().catch((error) => `Stopped: ${error.message}`);
  button.disabled = false;
}

button.addEventListener('click', run);
run();
