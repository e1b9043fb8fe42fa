// The bar above the panes, and the start.
import "./desk.js";
import "./diary.js";
import "./panes.js";
import "./phone.js";
import "./stories.js";
import { $, all } from "./dom.js";
import { look, onView, play } from "./session.js";
import { language, shortDay, speak, t, time } from "./words.js";

onView(({ clinic, now, jumps }) => {
  document.title = t("title", { clinic: clinic.name });
  $("clinic").textContent = clinic.name;
  $("kind").textContent = t(clinic.sample ? "sample" : "copy");
  const shown = `${shortDay(now)} · ${time(now)}`;
  if ($("now").textContent !== shown) $("now").textContent = shown;
  for (const button of all("[data-jump]")) {
    const until = jumps[button.dataset.jump];
    button.ariaDisabled = !until;
    button.onclick = () => until && play({ move: "wait", until }, { day: until.slice(0, 10) });
  }
  for (const button of all("[data-language]")) button.ariaPressed = button.dataset.language === language;
});

for (const button of all("[data-language]")) {
  button.onclick = () => {
    speak(button.dataset.language);
    history.replaceState(null, "", `?lang=${language}`);
    look();
  };
}
$("restart").onclick = () => play({ move: "restart" }, { day: null });

speak(new URLSearchParams(location.search).get("lang") ?? navigator.language.slice(0, 2));
look();
