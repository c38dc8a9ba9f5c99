// What stands in for content: while it loads, when there is none, and when it failed.

import { el, fill } from "../lib/dom.js";
import { button } from "./buttons.js";
import { icon } from "./icons.js";

export function emptyState(symbol, title, text, ...actions) {
  return el("div.empty", {}, icon(symbol), el("h2", {}, title), el("p", {}, text), ...actions);
}

export function errorState(error, retry) {
  const state = emptyState("info", "That did not work", error.message, button("Try again", retry));
  state.role = "alert";
  return state;
}

/** Grey shapes of the size of what is coming. `shape` is a class, such as "rows". */
export function skeleton(shape, count) {
  const shapes = Array.from({ length: count }, () => el("span"));
  return el(`div.skeleton.${shape}`, { role: "status", "aria-label": "Loading" }, shapes);
}

export const noteList = (notes) => notes.map((note) => el("p.note", {}, icon("info"), note));

/** An element that shows `waiting`, and then what `load(reload)` resolves to, or else the error. */
export function loaded(waiting, load) {
  const slot = el("div.slot", {}, waiting);
  async function reload() {
    const content = await load(reload).catch((error) => errorState(error, reload));
    // The focus would otherwise fall back to the top of the page.
    if (slot.contains(document.activeElement)) slot.closest("main").focus({ preventScroll: true });
    fill(slot, content);
  }
  reload();
  return Object.assign(slot, { reload });
}
