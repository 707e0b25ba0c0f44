// Loads shop pages with the cache off and on, and charts what their Server-Timing headers report.

const PAGES = { Home: '/?', Category: '/category/1?', Product: '/product/1?', Search: '/search?q=teal+kettle&' };
const MODES = ['off', 'on'];
const ROUNDS = 15;

const button = document.getElementById('run');
const status = document.getElementById('status');

async function load(path, mode) {
  // Without credentials the answer cannot flip the visitor's own cache switch.
  const response = await fetch(`${path}cache=${mode}`, { credentials: 'omit' });
  if (!response.ok) {
    throw new Error(`${response.url} answered ${response.status}`);
  }
  await response.text();
  const timing = response.headers.get('Server-Timing');
  return {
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
  const rows = results.map((result) => ({
    name: result.name,
    off: median(result.off, measure),
    on: median(result.on, measure),
  }));
  const longest = Math.max(...rows.flatMap((row) => [row.off, row.on]));
  const chart = shape('svg', { class: 'chart', viewBox: `0 0 400 ${rows.length * 68}` });
  rows.forEach((row, index) => {
    const top = index * 68;
    chart.append(shape('text', { class: 'name', y: top + 13 }, row.name));
    chart.append(shape('text', { class: 'gain', x: 400, y: top + 13 }, describeGain(row)));
    MODES.forEach((mode, line) => {
      const width = Math.max(2, (row[mode] / longest) * 330);
      const y = top + 21 + line * 18;
      chart.append(shape('rect', { class: mode, y, width, height: 14, rx: 3 }));
      chart.append(shape('text', { x: width + 6, y: y + 11 }, format(row[mode])));
    });
  });
  document.getElementById(measure).replaceChildren(chart);
}

function describeSpeed({ off, on }) {
  return off >= on ? `${(off / on).toFixed(1)}× faster` : `${(on / off).toFixed(1)}× slower`;
}

async function compare() {
  const results = Object.keys(PAGES).map((name) => ({ name, off: [], on: [] }));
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
