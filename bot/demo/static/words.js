// The page's language: its words, and its way of writing dates.
import { all } from "./dom.js";

const catalogues = await (await fetch("words")).json();
const LOCALES = { fr: "fr-FR", en: "en-GB" };
const SLOTS = { label: "aria-label", hint: "placeholder", help: "title" };

export let language;

export function speak(wanted) {
  language = wanted in catalogues ? wanted : "en";
  document.documentElement.lang = language;
  for (const element of all("[data-text]")) element.textContent = t(element.dataset.text);
  for (const [slot, attribute] of Object.entries(SLOTS)) {
    for (const element of all(`[data-${slot}]`)) element.setAttribute(attribute, t(element.dataset[slot]));
  }
}

export const section = (name) => catalogues[language][name];
export const t = (key, values = {}) => section("page")[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

// The clinic's wall-clock times are read and shown as UTC, so that the browser's zone never shifts them.
const moment = (iso) => new Date(`${iso.slice(0, 10)}T00:00Z`);
const format = (options) => new Intl.DateTimeFormat(LOCALES[language], { ...options, timeZone: "UTC" });

export const date = (iso, options) => format(options).format(moment(iso));
export const longDay = (iso) => date(iso, { weekday: "long", day: "numeric", month: "long" });
export const shortDay = (iso) => date(iso, { weekday: "short", day: "numeric", month: "short" });
export const range = (first, last) =>
  format({ day: "numeric", month: "short", year: "numeric" }).formatRange(moment(first), moment(last));

export const minutesOf = (iso) => Number(iso.slice(11, 13)) * 60 + Number(iso.slice(14, 16));
export const clock = (minutes) =>
  [Math.floor(minutes / 60), String(minutes % 60).padStart(2, "0")].join(language === "fr" ? "h" : ":");
export const time = (iso) => clock(minutesOf(iso));
