// Typing into a cell, as reception would.
import { $ } from "./dom.js";
import { play } from "./session.js";
import { t } from "./words.js";

const [dialog, form, field] = ["editor", "editor-form", "editor-text"].map($);

export function edit(cell, where, example) {
  const write = (text) => {
    dialog.close();
    if (text !== cell.text) play({ move: "type", place: cell.place, text });
  };
  $("editor-where").textContent = where;
  $("editor-example").textContent = t("example", { text: example });
  $("editor-example").onclick = () => write(example);
  $("editor-clear").hidden = !cell.text;
  $("editor-clear").onclick = () => write("");
  form.onsubmit = (event) => {
    event.preventDefault();
    write(field.value);
  };
  field.value = cell.text;
  dialog.showModal();
  field.select();
}

// As in a spreadsheet, Enter writes. With Shift it starts a new line.
field.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
$("editor-cancel").onclick = () => dialog.close();
