// Reception's group chat. As in Telegram, only a reply to a card reaches a patient, and a reply is one message.
import { onSend } from "./composer.js";
import { $, h, refill } from "./dom.js";
import { bubble, chatLog, invitation, note } from "./log.js";
import { recall, remember } from "./memory.js";
import { onView, play } from "./session.js";
import { language, section, t } from "./words.js";

const log = chatLog($("desk-log"));
let stage;
let card = null; // the one being replied to: only reception ever picks it

const headline = (line) => line.text.split("\n", 1)[0];
const answer = (fields) => play({ move: "answer", stage, ...fields });

function replyTo(line) {
  card = line;
  remember("replying", { stage, ref: card?.ref });
  $("replying").hidden = !card;
  $("addressee").textContent = card ? t("replying", { name: card.patient }) : "";
  $("replied").textContent = card ? headline(card) : "";
  $("desk-text").placeholder = card ? t("reply_hint", { name: card.patient }) : t("desk_hint");
}

function startTyping(line) {
  replyTo(line);
  $("desk-text").focus();
}

function tap(line, button) {
  // Every other button settles the card, and a reply would then take the conversation over again.
  if (line.patient === card?.patient && !button.id.startsWith("take:")) replyTo(null);
  answer({ choice: button.id });
}

onView(({ id, desk }) => {
  stage = id;
  const find = (ref) => (ref && desk.find((line) => line.ref === ref)) || null;
  const draw = (line) =>
    bubble(line, (button) => tap(line, button), {
      above: find(line.reply_to) && h("blockquote", {}, t("reply_hint", { name: find(line.reply_to).patient })),
      beside: line.patient && h("button.reply", { onclick: () => startTyping(line) }, t("reply")),
    });
  const picked = recall("replying");
  replyTo(picked?.stage === stage ? find(picked.ref) : null);
  log([id, language].join(), desk, (line) => (line.side ? draw(line) : note(line)), invitation(t("desk_empty"), t("desk_invite")));

  const chip = ([name, title]) =>
    h("button", { "data-key": name, title, onclick: () => answer({ text: `/${name}` }) }, `/${name}`);
  refill($("commands"), Object.entries(section("command")).map(chip));
});

$("unreply").onclick = () => startTyping(null);
onSend($("desk-form"), $("desk-text"), async (text) => {
  const ref = card?.ref;
  const taken = await answer({ text, reply_to: ref });
  if (taken && card?.ref === ref) replyTo(null);
  return taken;
});
