import { add, roundUp } from './svg.js';

const SLOTS = 60;
const AXIS = 38;
const MARGIN = 6;

const CHARTS = [
  { key: 'goodput', title: 'Goodput', unit: '/s', least: 10, note: 'Answers within the budget. Dashed: arrivals. Shaded: starter off.' },
  { key: 'p99Millis', title: 'Latency, p99', unit: ' ms', least: 100, note: 'Until the reply, or until the user hangs up at 2 s.' },
  { key: 'poolWaitMillis', title: 'Pool wait, p99', unit: ' ms', least: 100, note: 'For a connection in inventory.' },
  { key: 'utilisation', title: 'Utilisation', unit: ' %', least: 100, note: "Of inventory's pool." },
  { key: 'amplification', title: 'Amplification', unit: '×', least: 2, digits: 1, note: 'Calls to the venue per request.' },
];

for (const chart of CHARTS) {
  const section = document.querySelector('#charts').appendChild(document.createElement('section'));
  section.id = chart.key;
  chart.value = section.appendChild(document.createElement('output'));
  section.appendChild(document.createElement('h2')).textContent = chart.title;
  section.appendChild(document.createElement('p')).textContent = chart.note;
  chart.svg = add(section, 'svg', { role: 'img', 'aria-label': `${chart.title} over the last minute` });
}

export function drawCharts(samples) {
  if (samples.length > 0) {
    CHARTS.forEach(chart => draw(chart, samples));
  }
}

function draw({ key, unit, least, digits = 0, value, svg }, samples) {
  const { width, height } = svg.getBoundingClientRect();
  const withArrivals = key === 'goodput';
  const top = roundUp(Math.max(least, ...samples.map(sample => Math.max(sample[key], withArrivals ? sample.offered : 0))));
  const step = (width - AXIS) / Math.max(SLOTS / 3, samples.length - 1);
  const x = index => AXIS + index * step;
  const y = amount => height - MARGIN - (amount / top) * (height - 2 * MARGIN);
  const line = (field, style, from, to) => add(svg, 'polyline', {
    class: style,
    points: samples.slice(from, to).map((sample, index) => `${x(from + index)},${y(sample[field])}`).join(' '),
  });

  svg.replaceChildren();
  const periods = periodsOf(samples);
  for (const { from, to } of periods.filter(period => !period.starter)) {
    add(svg, 'rect', { class: 'off-period', x: x(from), y: y(top), width: x(to - 1) - x(from), height: y(0) - y(top) });
  }
  for (const amount of [0, top / 2, top]) {
    add(svg, 'line', { class: 'grid', x1: AXIS, x2: width, y1: y(amount), y2: y(amount) });
    add(svg, 'text', { x: AXIS - 5, y: y(amount) + 4, 'text-anchor': 'end' }, amount);
  }
  if (withArrivals) {
    line('offered', 'offered', 0, samples.length);
  }
  periods.forEach(({ starter, from, to }) => line(key, starter ? 'on' : 'off', from, to));
  value.textContent = samples.at(-1)[key].toFixed(digits) + unit;
}

/** Runs of samples with the starter off or on. Each starts at the last point of the one before, so the lines join. */
function periodsOf(samples) {
  const periods = [];
  samples.forEach(({ starter }, index) => {
    if (periods.at(-1)?.starter !== starter) {
      periods.push({ starter, from: Math.max(0, index - 1) });
    }
    periods.at(-1).to = index + 1;
  });
  return periods;
}
