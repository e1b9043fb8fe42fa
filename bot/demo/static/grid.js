// The week's cells. One day is unfolded, to be read and written in; the others show their colours.
import { $, all, h, refill } from "./dom.js";
import { edit } from "./editor.js";
import { look } from "./session.js";
import { clock, longDay, minutesOf, section, time } from "./words.js";

// An entry typed on one line is easier to read on several: at its dashes, and before a number.
const BREAKS = /\n| - | \/ |(?<=\p{L}) (?=[(+]?\d[\d .]{7})/u;

let cursor; // the name of the one cell that Tab stops at

export function drawGrid(view) {
  const cells = view.week.days.flatMap((day) => day.lanes).flatMap((lane) => lane.cells);
  const opens = Math.min(...cells.map((cell) => cell.top));
  const closes = Math.max(...cells.map((cell) => cell.bottom));
  const step = Math.min(...cells.map((cell) => cell.bottom - cell.top));
  const scale = { opens, minutes: closes - opens, rows: (closes - opens) / step };
  for (const [name, value] of Object.entries(scale)) $("grid").style.setProperty(`--${name}`, value);

  const hours = [];
  for (let at = Math.ceil(opens / 60) * 60; at < closes; at += 60) hours.push(h("span", { "--top": at }, clock(at)));
  const days = view.week.days.map((day) => drawDay(day, view, opens, closes));
  const stops = days.flatMap((day) => all("button", day));
  (stops.find((stop) => stop.dataset.key === cursor) ?? stops.find((stop) => stop.dataset.lit) ?? stops[0])
    ?.setAttribute("tabindex", 0);
  refill($("grid"), [h("div.hours", { "aria-hidden": true }, hours), ...days]);
}

const span = ({ top, bottom }) => ({ "--top": top, "--bottom": bottom });
const covering = (cell) => (other) => other.top < cell.bottom && cell.top < other.bottom;

function drawDay(day, view, opens, closes) {
  const open = day.date === view.week.day;
  const today = view.now.slice(0, 10);
  const elapsed = day.date < today ? closes : day.date === today ? Math.min(closes, minutesOf(view.now)) : 0;
  const properties = open
    ? { role: "group", "aria-label": longDay(day.date), "aria-describedby": "grid-help", onkeydown: walk }
    : { "aria-hidden": true, onclick: () => look({ day: day.date }) };
  const drawLane = (lane) =>
    h(
      "div.lane",
      { role: "group", "aria-label": lane.room },
      lane.cells.map((cell) => (open ? liveCell(cell, lane, day, view) : h("div.cell", paint(cell)))),
      lane.entries.map(drawEntry),
      lane.marks.map(drawMark),
    );
  return h(
    `div.day.${open ? "open" : "folded"}`,
    { ...properties, "--lanes": day.lanes.length },
    day.lanes.map(drawLane),
    elapsed > opens && h("div.past", span({ top: opens, bottom: elapsed })),
  );
}

const paint = (cell) => ({
  ...span(cell),
  "--fill": cell.fill,
  "data-why": cell.why,
  "data-hour": cell.bottom % 60 ? null : "",
});

function liveCell(cell, lane, day, view) {
  const mark = lane.marks.find(covering(cell));
  const why = section("why")[cell.why];
  const said = [lane.room, clock(cell.top), why, mark && section("mark")[mark.kind], cell.text.trim()];
  const label = said.filter(Boolean).join(", ");
  const where = [lane.room, `${longDay(day.date)} ${clock(cell.top)}`, cell.name, why].join(" · ");
  const properties = {
    ...paint(cell),
    "data-key": cell.name,
    "data-lit": mark?.kind,
    "aria-label": label,
    title: label,
    tabindex: -1,
    onfocus: ({ target }) => {
      cursor = cell.name;
      for (const stop of all("[tabindex='0']", $("grid"))) stop.tabIndex = -1;
      target.tabIndex = 0;
    },
    onclick: () => edit(cell, where, view),
  };
  return h("button.cell", properties, !lane.entries.some(covering(cell)) && cell.text);
}

function drawEntry(entry) {
  const [first, ...rest] = entry.text.trim().split(BREAKS);
  return h(
    `div.entry.${entry.void ? "void" : ""}`,
    { ...span(entry), "data-kind": entry.ours ? "ours" : "entry", "aria-hidden": true },
    h("b", {}, first),
    rest.map((line) => h("span", {}, line)),
  );
}

function drawMark(mark) {
  const label = [!mark.number && section("mark")[mark.kind], mark.start && time(mark.start)].filter(Boolean).join(" ");
  const properties = { ...span(mark), "data-kind": mark.kind, "aria-hidden": true };
  return h("div.mark", properties, mark.number && h("b", {}, `${mark.number}`), h("span", {}, label));
}

function walk(event) {
  const cell = event.target;
  const lane = cell.parentElement;
  const top = (each) => Number(each.style.getPropertyValue("--top"));
  const level = (other) => other && all("button", other).findLast((each) => top(each) <= top(cell));
  const ways = {
    ArrowUp: () => cell.previousElementSibling,
    ArrowDown: () => cell.nextElementSibling,
    ArrowLeft: () => level(lane.previousElementSibling),
    ArrowRight: () => level(lane.nextElementSibling),
    Home: () => all("button", lane)[0],
    End: () => all("button", lane).at(-1),
  };
  if (!(event.key in ways)) return;
  event.preventDefault();
  ways[event.key]()?.focus();
}
