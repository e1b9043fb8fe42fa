// The list of stories, and the one being told. The server plays each scene, and says where to look.
import { $, all, h, refill } from "./dom.js";
import { show } from "./panes.js";
import { onView, play } from "./session.js";
import { language, section, t } from "./words.js";

const REST = 350; // ms: longer than the gap in a double tap
let shown; // the scene on screen

const title = (name) => section(`story_${name}`).title;

/** A scene can take seconds, so the button says that it is playing, and takes no second tap. */
async function press(button, move) {
  if (document.body.classList.contains("telling")) return;
  document.body.classList.add("telling");
  const label = button.textContent;
  const slow = setTimeout(() => (button.textContent = t("playing")), REST);
  const taken = await play(move, move.story ? { day: null } : {});
  clearTimeout(slow);
  if (!taken) button.textContent = label;
  if (taken) ($("story").hidden ? all("button", $("stories"))[0] : $("go-on")).focus({ preventScroll: true });
  await new Promise((resolve) => setTimeout(resolve, REST));
  document.body.classList.remove("telling");
}

function chip(story) {
  const onclick = ({ target }) => press(target, { move: "begin", story });
  return h("button", { "data-key": story, title: t("stories_help"), onclick }, title(story));
}

onView(({ id, stories, story }) => {
  $("stories").hidden = !stories.length || Boolean(story);
  $("story").hidden = !story;
  refill($("stories"), [h("b", { id: "stories-title" }, t("stories")), ...stories.map(chip)]);
  document.body.dataset.spotlight = story?.pane ?? "";
  if (!story) return;

  $("story-title").textContent = `${title(story.name)} · ${story.scene}/${story.scenes}`;
  if ($("caption").textContent !== story.caption) $("caption").textContent = story.caption;
  $("go-on").textContent = t(story.over ? "done" : "go_on");
  $("go-on").onclick = () => press($("go-on"), story.over ? { move: "leave" } : { move: "go_on", scene: story.scene });

  const scene = [id, story.scene].join();
  if (scene === shown) return;
  shown = scene;
  if (story.pane === "report") openReport(story.caption);
  else show(story.pane);
});

function openReport(caption) {
  $("report-caption").textContent = caption;
  $("report-page")?.remove();
  $("report").append(h("iframe", { id: "report-page", sandbox: "", title: t("report"), src: `report?language=${language}` }));
  $("report").showModal();
}

$("leave").onclick = () => press($("go-on"), { move: "leave" });
