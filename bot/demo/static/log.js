// What the two chats share.
import { h } from "./dom.js";
import { longDay, t, time } from "./words.js";

const MARGIN = 6;

/** Lines are only ever appended, so that a screen reader hears the new ones and no others. */
export function chatLog(element) {
  let subject, count, day, reply;
  // To the end, but never past the first line of what has just been received.
  const toEnd = () => element.scrollTo(0, reply?.isConnected ? reply.offsetTop - MARGIN : element.scrollHeight);
  element.closest("section").addEventListener("shown", toEnd);
  new ResizeObserver(toEnd).observe(element);

  return (key, lines, draw, empty) => {
    const redrawn = key !== subject;
    if (redrawn || !count) {
      element.replaceChildren(...(lines.length ? [] : [empty]));
      [subject, count, day] = [key, 0, null];
    }
    const fresh = lines.slice(count);
    const drawn = [];
    for (const line of fresh) {
      if (line.at && line.at.slice(0, 10) !== day) {
        day = line.at.slice(0, 10);
        element.append(h("p.date", {}, longDay(day)));
      }
      drawn.push(element.appendChild(draw(line)));
    }
    if (fresh.length) {
      const messages = drawn.filter((each) => each.matches(".message"));
      const from = redrawn ? -1 : messages.findLastIndex((each) => each.matches(".mine")) + 1;
      if (messages.length) reply = messages.slice(from).find((each) => each.matches(".theirs"));
      toEnd();
    }
    count = lines.length;
  };
}

export function bubble(line, tap, { above, beside } = {}) {
  const [title] = line.text.split("\n", 1);
  const text = line.patient ? [h("b", {}, title), line.text.slice(title.length)] : line.text;
  const buttons = line.buttons.map((button) =>
    h("button", { value: button.id, onclick: (event) => tap(button, event) }, button.label),
  );
  return h(
    `article.message.${line.side}.${line.patient ? "card" : ""}`,
    { "aria-label": t(line.side === "mine" ? "you" : "assistant") },
    h("div.bubble", {}, above, h("p", {}, text), h("time", { datetime: line.at }, time(line.at))),
    (buttons.length || beside) && h("div.buttons", {}, beside, buttons),
  );
}

export function note({ reader, understood, decisions }) {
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

export const invitation = (title, text) => h("div.invitation", {}, h("strong", {}, title), h("p", {}, text));
