import { el, fill } from "../lib/dom.js";
import { button } from "./buttons.js";

const SHOWN_MS = 8000;

const region = document.querySelector("#toasts");
let timer;
let undoLast = null;

/** Say what has just happened. With `undo`, offer to take it back. */
export function toast(message, undo = null) {
  undoLast = undo;
  const offer = undo && button("Undo", undoToast, { style: "quiet", "aria-keyshortcuts": "U" });
  fill(region, el("div.toast", {}, el("span", {}, message), offer));
  clearTimeout(timer);
  timer = setTimeout(dismissUnlessInUse, SHOWN_MS);
}

export const toastError = (error) => toast(error.message);

export async function undoToast() {
  const undo = undoLast;
  dismiss();
  await undo?.();
}

function dismiss() {
  undoLast = null;
  fill(region);
}

function dismissUnlessInUse() {
  if (region.matches(":hover, :focus-within")) timer = setTimeout(dismissUnlessInUse, SHOWN_MS);
  else dismiss();
}
