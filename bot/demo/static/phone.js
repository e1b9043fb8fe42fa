// The patient's phone.
import { onSend } from "./composer.js";
import { $, all, covers, h, refill } from "./dom.js";
import { bubble, chatLog, invitation, note } from "./log.js";
import { look, onView, play } from "./session.js";
import { language, t } from "./words.js";

const log = chatLog($("phone-log"));
const read = new Map(); // how many of each patient's messages have been on screen
const REST = 350; // ms: longer than the gap in a double tap
let patient;
let finger = null; // where the tap being answered fell

const say = (text, choice) => play({ move: "say", patient, text, choice });

/** A tap replaces what is under the finger, so taps are ignored until the answer has been seen. */
async function tap({ x, y }, text, choice) {
  if (finger) return;
  finger = { x, y };
  $("phone").classList.add("resting");
  await say(text, choice);
  await new Promise((resolve) => setTimeout(resolve, REST));
  $("phone").classList.remove("resting");
  finger = null;
}

/** If the yes to a cancellation has come under the finger, it changes places with the no. */
function moveAside(id) {
  const yes = all("button", $("phone-log")).findLast((button) => button.value === id);
  if (!yes || !covers(yes, finger)) return;
  if (yes.nextElementSibling) yes.parentElement.append(yes);
  else yes.parentElement.prepend(yes);
}

onView((view) => {
  patient = view.patient;
  const { name, dialled, situation, count } = view.patients.find((each) => each.phone === patient);
  read.set(patient, count);
  $("patient").replaceChildren(name, h("small", {}, dialled));
  $("situation").textContent = situation;
  refill($("patients"), view.patients.map(avatar));
  const chip = ([key, text]) => h("button", { "data-key": key, onclick: (event) => tap(event, text) }, text);
  refill($("suggestions"), Object.entries(view.suggestions).map(chip));
  $("suggestions").scrollLeft = 0;
  log(
    [view.id, patient, language].join(),
    view.phone,
    (line) => (line.side ? bubble(line, (button, event) => tap(event, button.label, button.id)) : note(line)),
    invitation(t("phone_empty", { name }), t("phone_invite")),
  );
  if (view.cancels && finger) moveAside(view.cancels);
});

function avatar({ name, phone, situation, count }) {
  if (!read.has(phone) || count < read.get(phone)) read.set(phone, count);
  const initials = name.split(/\s+/, 2).map(([first]) => first);
  const properties = {
    "data-key": phone,
    title: `${name} ${situation}`,
    "aria-label": `${name} ${situation}`,
    "aria-pressed": phone === patient,
    "aria-describedby": count > read.get(phone) ? "news" : null,
    onclick: () => look({ patient: phone, day: null }),
  };
  return h("button", properties, initials.join("").toUpperCase());
}

onSend($("phone-form"), $("phone-text"), say);
