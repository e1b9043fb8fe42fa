// The server holds the rehearsal. The page holds only what is being looked at.
import { all } from "./dom.js";
import { recall, remember } from "./memory.js";
import { language, t } from "./words.js";

const painters = [];
let looking = recall("looking") ?? {};
let queue = Promise.resolve();
let waiting = 0;

export const onView = (paint) => painters.push(paint);

/** Look at another `patient` or `day`. With a null day, the server picks the one that matters. */
export const look = (changes = {}) => inTurn(() => refresh(changes));

/** Resolves to whether the server took the move. */
export async function play(move, changes = {}) {
  let taken = false;
  await inTurn(async () => {
    const body = JSON.stringify({ ...move, language });
    const { day, patient } = await call("move", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    taken = true;
    await refresh({ ...changes, ...(day && { day }), ...(patient && { patient }) });
  });
  return taken;
}

export function complain(trouble) {
  for (const element of all(".trouble")) element.textContent = trouble;
}

async function refresh(changes) {
  const query = Object.entries({ ...looking, ...changes, language }).filter(([, value]) => value);
  const view = await call(`view?${new URLSearchParams(query)}`);
  looking = { patient: view.patient, day: view.week.day };
  remember("looking", looking);
  for (const paint of painters) paint(view);
}

async function call(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(t("offline"))));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// One after the other, so that quick taps are neither lost nor answered out of order.
function inTurn(work) {
  document.body.ariaBusy = ++waiting > 0;
  queue = queue
    .then(work)
    .then(() => "", (error) => error.message)
    .then((trouble) => {
      complain(trouble);
      document.body.ariaBusy = --waiting > 0;
    });
  return queue;
}
