// Where the three panes do not fit side by side: tabs, with a dot on those that have changed out of sight.
import { $, all } from "./dom.js";
import { onView } from "./session.js";

const tabs = all("[data-show]");
let before;

export function show(pane) {
  document.body.dataset.pane = pane;
  for (const tab of tabs) {
    tab.ariaPressed = tab.dataset.show === pane;
    if (inSight(tab)) tab.removeAttribute("aria-describedby");
  }
  $(pane).dispatchEvent(new Event("shown"));
}

const inSight = (tab) => $(tab.dataset.show).offsetParent !== null;

onView((view) => {
  const now = { phone: view.phone.length, desk: view.desk.length, diary: view.marks.length && JSON.stringify(view.marks) };
  for (const tab of tabs) {
    const pane = tab.dataset.show;
    if (!now[pane] || inSight(tab)) tab.removeAttribute("aria-describedby");
    else if (before && now[pane] !== before[pane]) tab.setAttribute("aria-describedby", "news");
  }
  before = now;
});

for (const tab of tabs) tab.onclick = () => show(tab.dataset.show);
show("phone");
