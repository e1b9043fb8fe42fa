// Typing into a cell or painting it, as reception would.
import { fits } from "./composer.js";
import { $, h } from "./dom.js";
import { complain, play } from "./session.js";
import { section, t } from "./words.js";

const [dialog, form, field] = ["editor", "editor-form", "editor-text"].map($);

export function edit(cell, where, view, typed = cell.text) {
  const { place } = cell;
  const save = async (text, colour) => {
    field.value = text;
    if (!fits(field)) return;
    dialog.close();
    const written = text === cell.text || (await play({ move: "type", place, text }));
    if (!written) edit(cell, where, view, text);
    else if (colour) play({ move: "paint", place, colour });
  };
  const swatch = ({ why, colour }) => {
    const fill = colour === "none" ? null : colour;
    const onclick = () => save(field.value, colour);
    const properties = { type: "button", "data-key": why, "aria-pressed": fill === cell.fill, onclick };
    return h("button", properties, h("i", { "--fill": fill }), section("why")[why]);
  };
  $("editor-where").textContent = where;
  $("editor-example").textContent = t("example", { text: view.scribble });
  $("editor-example").onclick = () => save(view.scribble);
  $("palette").replaceChildren(...view.week.palette.map(swatch));
  $("editor-clear").hidden = !cell.text;
  $("editor-clear").onclick = () => save("");
  form.onsubmit = (event) => {
    event.preventDefault();
    save(field.value);
  };
  field.value = typed;
  fits(field);
  dialog.showModal();
  field.select();
}

field.oninput = () => fits(field);
// As in a spreadsheet, Enter writes. With Shift it starts a new line.
field.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
$("editor-cancel").onclick = () => {
  complain("");
  dialog.close();
};
