// What the two chats share.
import { h } from "./dom.js";
import { longDay, t, time } from "./words.js";

/** Lines are only ever appended, so that a screen reader hears the new ones and no others. */
export function chatLog(element) {
  let subject, count, day;
  const toEnd = () => element.scrollTo(0, element.scrollHeight);
  element.closest("section").addEventListener("shown", toEnd);
  new ResizeObserver(toEnd).observe(element);

  return (key, lines, draw, empty) => {
    if (key !== subject || !count) {
      element.replaceChildren(...(lines.length ? [] : [empty]));
      [subject, count, day] = [key, 0, null];
    }
    const fresh = lines.slice(count);
    for (const line of fresh) {
      if (line.at && line.at.slice(0, 10) !== day) {
        day = line.at.slice(0, 10);
        element.append(h("p.date", {}, longDay(day)));
      }
      element.append(draw(line));
    }
    count = lines.length;
    if (fresh.length) toEnd();
    return fresh;
  };
}

export function bubble(line, tap, { above, beside } = {}) {
  const [title] = line.text.split("\n", 1);
  const text = line.card ? [h("b", {}, title), line.text.slice(title.length)] : line.text;
  const buttons = line.buttons.map((button) => h("button", { onclick: () => tap(button) }, button.label));
  return h(
    `article.message.${line.side}.${line.card ? "card" : ""}`,
    { "aria-label": t(line.side === "mine" ? "you" : "assistant") },
    h("div.bubble", {}, above, h("p", {}, text), h("time", { datetime: line.at }, time(line.at))),
    (buttons.length || beside) && h("div.buttons", {}, beside, buttons),
  );
}

export const invitation = (title, text) => h("div.invitation", {}, h("strong", {}, title), h("p", {}, text));
