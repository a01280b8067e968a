import { drawCharts } from './charts.js';
import { showWaterfall } from './waterfall.js';

const PRESETS = {
  storm: { rate: 10, queryMillis: 0, poolSize: 4, budgetMillis: 500, attempts: 3, venue: 'DEAD' },
  surge: { rate: 50, queryMillis: 160, poolSize: 4, budgetMillis: 500, attempts: 1, venue: 'HEALTHY' },
};
const PATIENCE_MILLIS = 4000;
const CHANGE_PATIENCE_MILLIS = 20_000;

const form = document.querySelector('#controls');
const status = document.querySelector('#status');
const hold = document.querySelector('#hold');
const fields = [...form.elements].filter(field => field.name);
let sending = Promise.resolve();
let sent = 0;
let settled = 0;
let failedChange = '';
let latest;

function show(controls) {
  for (const field of fields.filter(field => field.name in controls && !field.matches(':active'))) {
    if (valueOf(field) !== controls[field.name]) {
      field[field.type === 'checkbox' ? 'checked' : 'value'] = controls[field.name];
    }
  }
  label();
}

function label() {
  for (const slider of fields.filter(field => field.type === 'range')) {
    const text = slider.value + slider.dataset.unit;
    slider.previousElementSibling.textContent = text;
    slider.setAttribute('aria-valuetext', text);
  }
}

function valueOf(field) {
  return { checkbox: field.checked, range: Number(field.value) }[field.type] ?? field.value;
}

/** Sends a change after any earlier one, so that the last wins. */
function send(method, path, changes) {
  const options = { method, headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(changes) };
  sent++;
  sending = sending
    .then(() => call(path, CHANGE_PATIENCE_MILLIS, options))
    .then(() => '', error => ` The last change failed: ${error.message}.`)
    .then(outcome => {
      failedChange = outcome;
      settled++;
    });
}

async function call(path, patienceMillis, options = {}) {
  const reply = await fetch(path, { ...options, signal: AbortSignal.timeout(patienceMillis) });
  if (!reply.ok) {
    throw new Error(`status ${reply.status}`);
  }
  return reply;
}

async function refresh() {
  const settledBefore = settled;
  try {
    latest = await (await call('view', PATIENCE_MILLIS)).json();
    // A view that crossed one of this tab's changes would put the old value back.
    if (sent === settledBefore) {
      show(latest.controls);
    }
  } catch {
    latest = { samples: [], now: Date.now(), ...latest, trouble: 'The demo does not answer.' };
  }
  setTimeout(refresh, 1000);
  draw(latest);
  if (!hold.checked && latest.waterfall) {
    showWaterfall(latest.waterfall);
  }
}

function draw({ now, controls, running, replaying, trouble, samples }) {
  const last = samples.at(-1);
  const isCurrent = !trouble && running && last?.starter === controls.starter;
  drawCharts(samples, running || !last ? now : last.at, isCurrent ? last : undefined);

  const state = trouble ? `${trouble} There are no new figures.`
    : replaying ? 'Replaying without the starter. It comes on after 10 s.'
    : running ? 'Running.' : 'Paused. Change a control to go on.';
  document.body.classList.toggle('stale', Boolean(trouble));
  // A screen reader says it again whenever it is set.
  if (status.textContent !== state + failedChange) {
    status.textContent = state + failedChange;
  }
}

form.addEventListener('input', label);
form.addEventListener('change', ({ target }) => send('PATCH', 'controls', { [target.name]: valueOf(target) }));
for (const [name, preset] of Object.entries(PRESETS)) {
  document.getElementById(name).addEventListener('click', () => {
    const controls = { ...preset, starter: false };
    show(controls);
    send('PUT', 'replay', controls);
  });
}
addEventListener('resize', () => latest && draw(latest));

await refresh();
send('PATCH', 'controls', {});
