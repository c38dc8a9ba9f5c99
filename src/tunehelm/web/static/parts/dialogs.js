// Menus and questions. A modal <dialog> holds the focus, closes on Escape and gives the focus back.

import { el } from "../lib/dom.js";
import { button, iconButton } from "./buttons.js";

const MARGIN = 8;

function open(style, label, ...content) {
  const dialog = el(`dialog.${style}`, { "aria-label": label }, el("div", {}, ...content));
  dialog.addEventListener("close", () => dialog.remove());
  // The content fills the dialog, so a click on the dialog itself is one on the backdrop.
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function openSheet(title, ...content) {
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = open("sheet", title, el("header", {}, el("h2", {}, title), close), ...content);
  return dialog;
}

/** Ask for a line of text. Resolves to null if the listener cancels. */
export function askText({ title, label, value, confirm, maxlength }) {
  const input = el("input.field", { value, maxlength, required: true, pattern: ".*\\S.*" });
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.close(input.value.trim());
  };
  const submit = el("button.button.primary", {}, confirm);
  const form = el("form.question", { onsubmit }, el("label", {}, label, input), submit);
  const dialog = openSheet(title, form);
  input.focus();
  input.select();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue || null)),
  );
}

/** Open a list of `{ symbol, label, run }` beside `anchor`. */
export function openMenu(anchor, title, choices) {
  const buttons = choices.filter(Boolean).map(({ symbol, label, run }) => {
    const choose = () => {
      dialog.close();
      run();
    };
    return button(label, choose, { symbol, style: "quiet" });
  });
  const dialog = open("menu", title, el("p", {}, title), buttons);
  dialog.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    buttons.at((buttons.indexOf(document.activeElement) + step) % buttons.length).focus();
  });
  placeBeside(dialog, anchor.getBoundingClientRect());
}

function placeBeside(dialog, anchor) {
  const { offsetWidth: width, offsetHeight: height } = dialog;
  const fitsBelow = anchor.bottom + height + MARGIN < innerHeight;
  const top = fitsBelow ? anchor.bottom : anchor.top - height;
  dialog.style.setProperty("--top", `${Math.max(MARGIN, top)}px`);
  dialog.style.setProperty("--left", `${Math.max(MARGIN, anchor.right - width)}px`);
}
