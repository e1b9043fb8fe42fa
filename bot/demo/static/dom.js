// Everything reaches the page as a text node, so no message or cell can ever become markup.

export const $ = (id) => document.getElementById(id);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** `h("button.chip", {onclick, "aria-label": "…", "--top": 3}, "text")`. Empty values are left out. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (value == null) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** Replace the children, and keep the keyboard where it was: on the same `data-key`, or close by. */
export function refill(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...children.filter(Boolean));
  if (!focused) return;
  const keyed = all("[data-key]", parent);
  const same = keyed.find((each) => each.dataset.key === focused.dataset.key);
  (same ?? keyed.find((each) => each.tabIndex === 0))?.focus({ preventScroll: true });
}

/** Whether a point of the screen is on the element. */
export function covers(element, { x, y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return left <= x && x <= right && top <= y && y <= bottom;
}
