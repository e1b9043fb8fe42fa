// Around the grid: the weeks, the days, what is lit and the legend.
import { $, h, refill } from "./dom.js";
import { drawGrid } from "./grid.js";
import { look, onView } from "./session.js";
import { date, longDay, range, section, shortDay, t, time } from "./words.js";

let lit;

onView((view) => {
  const { week, marks } = view;
  const title = week.days.length ? range(week.days[0].date, week.days.at(-1).date) : "";
  if ($("week").textContent !== title) $("week").textContent = title;
  for (const way of ["previous", "next"]) {
    $(way).ariaDisabled = !week[way];
    $(way).onclick = () => week[way] && look({ day: week[way] });
  }
  refill($("days"), week.days.map((day) => dayTab(day, view)));
  drawGrid(view);
  refill($("legend"), legend(week));

  const kind = marks.some((mark) => mark.kind === "lost") ? "lost" : (marks[0]?.kind ?? "idle");
  const hint = section("hint")[kind];
  const now = JSON.stringify([hint, marks]);
  $("sheet").classList.toggle("fresh", now !== lit);
  if (now === lit) return;
  lit = now;
  $("hint").dataset.kind = kind;
  refill($("hint"), [h("span", {}, hint), ...marks.map(shortcut)]);
  reveal();
});

function reveal() {
  const mark = $("grid").querySelector(".open .mark");
  if (!mark) return;
  const [box, sheet] = [mark, $("sheet")].map((each) => each.getBoundingClientRect());
  $("sheet").scrollBy(0, box.top - sheet.top - sheet.height / 2);
}
$("diary").addEventListener("shown", reveal);

function dayTab(day, { week, now }) {
  const mark = day.lanes.flatMap((lane) => lane.marks)[0];
  const label = [longDay(day.date), day.holiday && t("holiday"), mark && section("mark")[mark.kind]];
  const properties = {
    "data-key": day.date,
    "data-kind": mark?.kind,
    "--lanes": day.lanes.length,
    "aria-label": label.filter(Boolean).join(", "),
    "aria-pressed": day.date === week.day,
    "aria-current": now.startsWith(day.date) ? "date" : null,
    onclick: () => look({ day: day.date }),
  };
  const name = [date(day.date, { weekday: "short" }), h("b", {}, date(day.date, { day: "numeric" }))];
  const rooms = day.lanes.map((lane) => h("span", {}, lane.room));
  return h("button", properties, h("span.name", {}, name, day.holiday && h("i", {}, t("holiday"))), h("span.rooms", {}, rooms));
}

function shortcut({ kind, number, start }) {
  const when = `${shortDay(start)} ${time(start)}`;
  const properties = {
    "data-key": `${kind} ${start}`,
    "data-kind": kind,
    "aria-label": `${section("mark")[kind]}, ${when}`,
    onclick: () => look({ day: start.slice(0, 10) }).then(reveal),
  };
  return h("button", properties, number && h("b", {}, `${number}`), when);
}

function legend(week) {
  const item = (sample, text) => h("li", {}, sample, text);
  const swatch = (fill) => h("i", { "--fill": fill });
  return [
    item(h("i"), section("why").open),
    ...Object.entries(week.legend).map(([why, fills]) => item(fills.map(swatch), section("why")[why])),
    ...["entry", "ours", "offered", "held"].map((kind) => item(h("i", { "data-kind": kind }), section("mark")[kind])),
  ];
}
