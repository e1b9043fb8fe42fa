// Reception's group chat. As in Telegram, only a reply to a card reaches a patient.
import { $, h, onSend, refill } from "./dom.js";
import { bubble, chatLog, invitation } from "./log.js";
import { onView, play } from "./session.js";
import { language, section, t } from "./words.js";

const log = chatLog($("desk-log"));
let card = null; // the one being replied to

const headline = (line) => line.text.split("\n", 1)[0];

function replyTo(line) {
  card = line;
  $("replying").hidden = !card;
  $("replied").textContent = card ? headline(card) : "";
  $("desk-text").placeholder = t(card ? "reply_hint" : "desk_hint");
}

function startTyping(line) {
  replyTo(line);
  $("desk-text").focus();
}

function tap(button) {
  // A reply after handing back would take the conversation over again.
  if (button.id.startsWith("close:")) replyTo(null);
  play({ move: "answer", choice: button.id });
}

onView(({ id, desk }) => {
  const find = (ref) => (ref && desk.find((line) => line.ref === ref)) || null;
  const draw = (line) =>
    bubble(line, tap, {
      above: find(line.reply_to) && h("blockquote", {}, headline(find(line.reply_to))),
      beside: line.card && h("button.reply", { onclick: () => startTyping(line) }, t("reply")),
    });
  const fresh = log([id, language].join(), desk, draw, invitation(t("desk_empty"), t("desk_invite")));
  // A new card is the likely one to answer, but a reply being typed must never change patient.
  const newest = $("desk-text").value ? null : fresh.findLast((line) => line.card);
  replyTo(newest ?? find(card?.ref));

  const chip = ([name, title]) =>
    h("button", { "data-key": name, title, onclick: () => play({ move: "answer", text: `/${name}` }) }, `/${name}`);
  refill($("commands"), Object.entries(section("command")).map(chip));
});

$("unreply").onclick = () => startTyping(null);
onSend($("desk-form"), $("desk-text"), (text) => play({ move: "answer", text, reply_to: card?.ref }));
