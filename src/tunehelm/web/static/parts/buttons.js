import { el, fill } from "../lib/dom.js";
import { icon } from "./icons.js";

/** A button with words. `style` is "plain", "primary" or "quiet". */
export function button(label, onclick, { symbol, style = "plain", ...attributes } = {}) {
  return el(
    `button.button.${style}`,
    { type: "button", onclick, ...attributes },
    symbol && icon(symbol),
    el("span", {}, label),
  );
}

/** A button that shows only an icon. Its label is read aloud, and shown on hover. */
export function iconButton(symbol, label, onclick, style = "plain") {
  const element = el(`button.icon-button.${style}`, { type: "button", onclick });
  relabel(element, symbol, label);
  return element;
}

export function relabel(element, symbol, label) {
  element.title = label;
  element.setAttribute("aria-label", label);
  // Replacing the icon under the pointer would swallow a click that is in progress.
  if (!element.querySelector(`.icon-${symbol}`)) fill(element, icon(symbol));
}
