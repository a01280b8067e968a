import { add } from './svg.js';

const LABELS = 280;
const HEAD = 20;
const ROW = 24;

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

const svg = add(document.querySelector('#waterfall'), 'svg', { height: HEAD + ROWS.length * ROW + HEAD });

export function drawWaterfall({ starter, visit, spans }) {
  const since = micros => (micros - visit.start) / 1000;
  const waited = since(visit.end);
  const lastWork = Math.max(...spans.map(span => since(span.end)));
  const width = svg.getBoundingClientRect().width;
  const x = millis => LABELS + (millis / Math.max(visit.budgetMillis, waited, lastWork)) * (width - LABELS - 4);

  svg.replaceChildren();
  ROWS.forEach(([service, kind, name], row) => {
    const y = HEAD + row * ROW;
    const own = spans.filter(span => span.service === service && span.kind === kind).sort((a, b) => a.start - b.start);
    add(svg, 'line', { class: 'grid', x1: 0, x2: width, y1: y, y2: y });
    add(svg, 'text', { class: 'label', x: 0, y: y + 16 }, name + (own.length > 1 ? ` ×${own.length}` : ''));
    add(svg, 'text', { x: LABELS - 10, y: y + 16, 'text-anchor': 'end' }, budgetOf(own[0]));
    for (const span of own) {
      const [from, to] = [since(span.start), since(span.end)];
      const bar = add(svg, 'rect', { class: kind, x: x(from), y: y + 5, width: Math.max(1, x(to) - x(from) - 1), height: ROW - 10, rx: 2 });
      add(bar, 'title', {}, [`${(to - from).toFixed(1)} ms`, ...Object.entries(span.tags).map(tag => tag.join(': '))].join('\n'));
    }
  });

  const bottom = HEAD + ROWS.length * ROW;
  const mark = (style, millis, y, text) => {
    add(svg, 'line', { class: style, x1: x(millis), x2: x(millis), y1: HEAD - 4, y2: bottom + 4 });
    add(svg, 'text', { x: x(millis), y, 'text-anchor': x(millis) > (LABELS + width) / 2 ? 'end' : 'start' }, text);
  };
  mark('deadline', visit.budgetMillis, 12, `deadline, ${visit.budgetMillis} ms`);
  mark('left', waited, bottom + 16, `user left, ${waited.toFixed(0)} ms`);

  const outcome = visit.status === 0 ? 'The user hung up' : `The user got ${visit.status}`;
  document.querySelector('#verdict').textContent = `Starter ${starter ? 'on' : 'off'}. ${outcome} after ${waited.toFixed(0)} ms, `
    + `and the last service stopped working at ${lastWork.toFixed(0)} ms.`;
}

function budgetOf(span) {
  const budget = span?.tags['deadline.budget.ms'];
  return budget ? `arrived with ${budget} ms` : '';
}
