import { el } from "../lib/dom.js";
import { openSheet } from "../parts/dialogs.js";
import { undoToast } from "../parts/toast.js";
import { deck, dislike, like, previous, skip, togglePlay } from "./player.js";

const SEEK_SECONDS = 10;

const seekBy = (seconds) => deck.seek(deck.status.value.position + seconds);

const SHORTCUTS = [
  { keys: { " ": "Space", k: "K" }, does: "Play or pause", run: togglePlay },
  { keys: { n: "N" }, does: "Skip", run: skip },
  { keys: { p: "P" }, does: "Back", run: previous },
  { keys: { l: "L" }, does: "Like", run: like },
  { keys: { d: "D" }, does: "Dislike and move on", run: dislike },
  { keys: { arrowleft: "←" }, does: "Back 10 seconds", run: () => seekBy(-SEEK_SECONDS) },
  { keys: { arrowright: "→" }, does: "On 10 seconds", run: () => seekBy(SEEK_SECONDS) },
  { keys: { m: "M" }, does: "Mute", run: () => deck.toggleMute() },
  { keys: { "/": "/" }, does: "Search", run: focusSearch },
  { keys: { u: "U" }, does: "Undo", run: undoToast },
  { keys: { "?": "?" }, does: "Show these shortcuts", run: showShortcuts },
];

export function listenForShortcuts() {
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase(); // Autofill sends events with no key.
    const shortcut = SHORTCUTS.find(({ keys }) => key in keys);
    if (!shortcut || belongsElsewhere(event)) return;
    event.preventDefault();
    // A key that is held down may seek, but must not skip a dozen tracks.
    if (!event.repeat || key.startsWith("arrow")) shortcut.run();
  });
}

export function showShortcuts() {
  const rows = SHORTCUTS.flatMap(({ keys, does }) => [
    el("dt", {}, does),
    el("dd", {}, ...Object.values(keys).map((name) => el("kbd", {}, name))),
  ]);
  openSheet("Keyboard shortcuts", el("dl.shortcuts", {}, rows));
}

function belongsElsewhere({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return true;
  if (target.closest("dialog, input:not([type=range]), select, textarea")) return true;
  if (key === " ") return target.matches("button");
  return key.startsWith("Arrow") && target.matches("input");
}

function focusSearch() {
  const box = document.querySelector("[role=combobox]");
  if (box) return box.focus();
  addEventListener("hashchange", focusSearch, { once: true });
  location.hash = "#/mix";
}
