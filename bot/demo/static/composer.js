// The fields that are typed in. A text leaves its field only once the server has taken it.
import { recall, remember } from "./memory.js";
import { complain } from "./session.js";
import { language, t } from "./words.js";

const LIMIT = 4096; // Telegram's, which the server applies too

/** Whether the field's text can be sent. If it cannot, the page says why. */
export function fits(field) {
  const length = [...field.value.trim()].length;
  const shown = { length: length.toLocaleString(language), limit: LIMIT.toLocaleString(language) };
  const over = length > LIMIT;
  if (over || field.ariaInvalid === "true") complain(over ? t("too_long", shown) : "");
  field.ariaInvalid = over;
  return !over;
}

/** `send` resolves to whether the text was taken. */
export function onSend(form, field, send) {
  field.value = recall(field.id) ?? "";
  field.oninput = () => fits(field) && remember(field.id, field.value);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = field.value.trim();
    if (!text || field.readOnly || !fits(field)) return;
    field.readOnly = true;
    if (await send(text)) field.value = "";
    field.readOnly = false;
    remember(field.id, field.value);
  };
}
