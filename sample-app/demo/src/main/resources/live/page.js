import { drawCharts } from './charts.js';
import { drawWaterfall } from './waterfall.js';

const PRESETS = {
  storm: { rate: 10, queryMillis: 0, poolSize: 4, budgetMillis: 500, attempts: 3, venue: 'DEAD' },
  surge: { rate: 50, queryMillis: 160, poolSize: 4, budgetMillis: 500, attempts: 1, venue: 'HEALTHY' },
};
const MILLIS_OFF = 10_000;

const form = document.querySelector('#controls');
const status = document.querySelector('#status');
const fields = [...form.elements].filter(field => field.name);
let replay;
let sending = Promise.resolve();

function show(controls) {
  for (const field of fields.filter(field => field.name in controls)) {
    field[field.type === 'checkbox' ? 'checked' : 'value'] = controls[field.name];
  }
  label();
}

function label() {
  for (const output of form.querySelectorAll('output')) {
    output.value = output.nextElementSibling.value + output.dataset.unit;
  }
}

function valueOf(field) {
  return { checkbox: field.checked, range: Number(field.value) }[field.type] ?? field.value;
}

/** Sends the form, after any earlier change, so that the last one wins. */
function steer(changes = {}) {
  clearTimeout(replay);
  replay = undefined;
  show(changes);
  const body = JSON.stringify(Object.fromEntries(fields.map(field => [field.name, valueOf(field)])));
  const put = { method: 'PUT', headers: { 'Content-Type': 'application/json' }, body };
  sending = sending.then(() => call('controls', put)).catch(error => alert(`The change was not applied: ${error.message}`));
}

async function call(path, options) {
  const reply = await fetch(path, options);
  if (!reply.ok) {
    throw new Error(`status ${reply.status}`);
  }
  return reply;
}

async function view() {
  return (await call('view')).json();
}

async function refresh() {
  try {
    const { running, samples, waterfall } = await view();
    drawCharts(samples);
    if (waterfall) {
      drawWaterfall(waterfall);
    }
    status.textContent = replay ? 'Replaying without the starter. It comes on after 10 s.'
      : running ? 'Running.' : 'Paused. Change a control to go on.';
  } catch (error) {
    status.textContent = `The demo does not answer: ${error.message}`;
  }
  setTimeout(refresh, 1000);
}

form.addEventListener('input', label);
form.addEventListener('change', () => steer());
for (const [name, preset] of Object.entries(PRESETS)) {
  document.getElementById(name).addEventListener('click', () => {
    steer({ ...preset, starter: false });
    replay = setTimeout(() => steer({ starter: true }), MILLIS_OFF);
  });
}

steer((await view()).controls);
refresh();
