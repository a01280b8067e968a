import { add } from './svg.js';

const HEAD = 20;
const FOOT = 38;

/** Where there is no room beside the bars, each row's words go above them. */
const WIDE = { from: 560, labels: 280, row: 24, bar: 5 };
const NARROW = { labels: 0, row: 38, bar: 21 };

const ROWS = [
  ['gateway', 'REQUEST', 'gateway'],
  ['gateway', 'CALL', '· calls orders'],
  ['orders', 'REQUEST', 'orders'],
  ['orders', 'CALL', '· calls inventory'],
  ['inventory', 'REQUEST', 'inventory'],
  ['inventory', 'POOL_WAIT', '· waits for the pool'],
  ['inventory', 'SQL', '· runs SQL'],
  ['inventory', 'CALL', '· calls the venue'],
];

const svg = add(document.querySelector('#waterfall'), 'svg', { role: 'img', 'aria-labelledby': 'verdict' });

let shown;
let drawnWidth;

// Drawing changes the height, which an observer may not do before the next frame.
new ResizeObserver(() => requestAnimationFrame(() => {
  if (shown && svg.getBoundingClientRect().width !== drawnWidth) {
    draw(shown);
  }
})).observe(svg.parentNode);

/** The same request is not drawn again, since that would close a tooltip. */
export function showWaterfall(waterfall) {
  if (waterfall.visit.traceId !== shown?.visit.traceId) {
    shown = waterfall;
    draw(shown);
  }
}

function draw({ starter, visit, spans }) {
  const since = micros => (micros - visit.start) / 1000;
  const waited = since(visit.end);
  const lastWork = Math.max(...spans.map(span => since(span.end)));
  const width = svg.getBoundingClientRect().width;
  const { labels, row: rowHeight, bar: barTop } = width >= WIDE.from ? WIDE : NARROW;
  const longest = Math.max(visit.budgetMillis, waited, lastWork);
  const x = millis => labels + (millis / longest) * (width - labels - 4);
  const bottom = HEAD + ROWS.length * rowHeight;

  drawnWidth = width;
  svg.setAttribute('height', bottom + FOOT);
  svg.replaceChildren();
  for (const [millis, anchor] of [[0, 'start'], [longest / 2, 'middle'], [longest, 'end']]) {
    add(svg, 'line', { class: 'grid', x1: x(millis), x2: x(millis), y1: HEAD, y2: bottom + 4 });
    add(svg, 'text', { class: 'time', x: x(millis), y: bottom + 16, 'text-anchor': anchor }, `${millis.toFixed(0)} ms`);
  }
  ROWS.forEach(([service, kind, name], row) => {
    const y = HEAD + row * rowHeight;
    const own = spans.filter(span => span.service === service && span.kind === kind).sort((a, b) => a.start - b.start);
    add(svg, 'line', { class: 'grid', x1: 0, x2: width, y1: y, y2: y });
    add(svg, 'text', { class: 'label', x: 0, y: y + 16 }, name + (own.length > 1 ? ` ×${own.length}` : ''));
    add(svg, 'text', { x: (labels || width) - 10, y: y + 16, 'text-anchor': 'end' }, budgetOf(own[0]));
    for (const span of own) {
      const [from, to] = [since(span.start), since(span.end)];
      const bar = add(svg, 'rect', { class: kind, x: x(from), y: y + barTop, width: Math.max(1, x(to) - x(from) - 1), height: 14, rx: 2 });
      add(bar, 'title', {}, [`${(to - from).toFixed(1)} ms`, ...Object.entries(span.tags).map(tag => tag.join(': '))].join('\n'));
    }
  });

  const mark = (style, millis, y, text) => {
    add(svg, 'line', { class: style, x1: x(millis), x2: x(millis), y1: HEAD - 4, y2: bottom + 4 });
    add(svg, 'text', { x: x(millis), y, 'text-anchor': x(millis) > (labels + width) / 2 ? 'end' : 'start' }, text);
  };
  mark('deadline', visit.budgetMillis, 12, `deadline, ${visit.budgetMillis} ms`);
  mark('left', waited, bottom + 32, `user left, ${waited.toFixed(0)} ms`);

  const outcome = visit.status === 0 ? 'The user hung up' : `The user got ${visit.status}`;
  document.querySelector('#verdict').textContent = `Starter ${starter ? 'on' : 'off'}. ${outcome} after ${waited.toFixed(0)} ms, `
    + `and the last service stopped working at ${lastWork.toFixed(0)} ms.`;
}

function budgetOf(span) {
  const budget = span?.tags['deadline.budget.ms'];
  return budget ? `arrived with ${budget} ms` : '';
}
