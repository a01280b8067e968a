import { add, roundUp } from './svg.js';

const AXIS = 38;
const MARGIN = 6;
const FOOT = 20;
const SPANS_MILLIS = [20_000, 40_000, 60_000];
const GAP_MILLIS = 4000;

const CHARTS = [
  { key: 'goodput', title: 'Goodput', unit: '/s', least: 10, note: 'Answers within the budget. Dashed: arrivals. Shaded: starter off.' },
  { key: 'p99Millis', title: 'Latency, p99', unit: ' ms', least: 100, note: 'Until the reply, or until the user hangs up at 2 s.' },
  { key: 'poolWaitMillis', title: 'Pool wait, p99', unit: ' ms', least: 100, note: 'For a connection in inventory.' },
  { key: 'utilisation', title: 'Utilisation', unit: ' %', least: 100, note: "Of inventory's pool." },
  { key: 'amplification', title: 'Amplification', unit: '×', least: 2, digits: 1, note: 'Calls to the venue per finished request.' },
];

for (const chart of CHARTS) {
  const section = document.querySelector('#charts').appendChild(document.createElement('section'));
  section.id = chart.key;
  chart.value = section.appendChild(document.createElement('output'));
  chart.value.setAttribute('aria-live', 'off');
  section.appendChild(document.createElement('h2')).textContent = chart.title;
  section.appendChild(document.createElement('p')).textContent = chart.note;
  chart.svg = add(section, 'svg', { role: 'img', 'aria-label': `${chart.title} over the last minute` });
}

/** Draws the minute up to `end`. The figures are those of `current`, and blank without it. */
export function drawCharts(samples, end, current) {
  const recent = samples.filter(sample => end - sample.at <= SPANS_MILLIS.at(-1));
  const span = SPANS_MILLIS.find(millis => recent.every(sample => end - sample.at <= millis));
  for (const chart of CHARTS) {
    draw(chart, recent, end - span, end);
    const figure = current?.[chart.key] ?? null;
    chart.value.textContent = figure === null ? '–' : figure.toFixed(chart.digits ?? 0) + chart.unit;
  }
}

function draw({ key, least, svg }, samples, start, end) {
  const { width, height } = svg.getBoundingClientRect();
  const withArrivals = key === 'goodput';
  const top = roundUp(Math.max(least, ...samples.map(sample => Math.max(sample[key], withArrivals ? sample.offered : 0))));
  const x = at => AXIS + ((at - start) / (end - start)) * (width - AXIS - 2);
  const y = amount => height - FOOT - (amount / top) * (height - FOOT - MARGIN);
  // The first point comes twice, so that a run of one shows as a dot.
  const lines = (field, style) => runsOf(samples, field).forEach(run => add(svg, 'polyline', {
    class: style ?? (run[0].starter ? 'on' : 'off'),
    points: [run[0], ...run].map(sample => `${x(sample.at)},${y(sample[field])}`).join(' '),
  }));

  svg.replaceChildren();
  for (const run of runsOf(samples, 'offered').filter(([first]) => !first.starter)) {
    const from = x(Math.max(start, run[0].at - 1000));
    add(svg, 'rect', { class: 'off-period', x: from, y: y(top), width: x(run.at(-1).at) - from, height: y(0) - y(top) });
  }
  for (const amount of [0, top / 2, top]) {
    add(svg, 'line', { class: 'grid', x1: AXIS, x2: width, y1: y(amount), y2: y(amount) });
    add(svg, 'text', { x: AXIS - 5, y: y(amount) + 4, 'text-anchor': 'end' }, amount);
  }
  for (const [at, anchor] of [[start, 'start'], [(start + end) / 2, 'middle'], [end, 'end']]) {
    add(svg, 'line', { class: 'grid', x1: x(at), x2: x(at), y1: y(top), y2: y(0) + 4 });
    add(svg, 'text', { class: 'time', x: x(at), y: height - 4, 'text-anchor': anchor }, new Date(at).toTimeString().slice(0, 8));
  }
  if (withArrivals) {
    lines('offered', 'offered');
  }
  lines(key);
}

/** The samples that a line may join: those of one shop that have `field`, with no long gap between them. */
function runsOf(samples, field) {
  const runs = [];
  for (const sample of samples.filter(sample => sample[field] !== null)) {
    const last = runs.at(-1)?.at(-1);
    if (last?.starter !== sample.starter || sample.at - last.at > GAP_MILLIS) {
      runs.push([]);
    }
    runs.at(-1).push(sample);
  }
  return runs;
}
