// The patient's phone.
import { $, h, onSend, refill } from "./dom.js";
import { bubble, chatLog, invitation } from "./log.js";
import { look, onView, play } from "./session.js";
import { language, t } from "./words.js";

const log = chatLog($("phone-log"));
const read = new Map(); // how many of each patient's messages have been on screen
let patient;

const say = (text, choice) => play({ move: "say", patient, text, choice });

onView((view) => {
  patient = view.patient;
  const { name, dialled, situation, count } = view.patients.find((each) => each.phone === patient);
  read.set(patient, count);
  $("patient").replaceChildren(name, h("small", {}, dialled));
  $("situation").textContent = situation;
  refill($("patients"), view.patients.map(avatar));
  log(
    [view.id, patient, language].join(),
    view.phone,
    (line) => (line.side ? bubble(line, (button) => say(button.label, button.id)) : note(line)),
    invitation(t("phone_empty", { name }), t("phone_invite")),
  );
  const chip = ([key, text]) => h("button", { "data-key": key, onclick: () => say(text) }, text);
  refill($("suggestions"), Object.entries(view.suggestions).map(chip));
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

function note({ reader, understood, decisions }) {
  const decision = ({ kind, what, why, rule }) =>
    h("dd", { "data-kind": kind, title: rule || null }, what && h("b", {}, what, " "), why);
  return h(
    "dl.note",
    {},
    understood && [
      h("dt", {}, t("understood")),
      h("dd.understood", {}, understood.map((each) => h("span", {}, each)), h("small", {}, reader)),
    ],
    h("dt", {}, t("decided")),
    decisions.map(decision),
  );
}

onSend($("phone-form"), $("phone-text"), say);
