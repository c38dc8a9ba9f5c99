// A list of tracks whose rows glide to their new places when it changes.

import { el } from "../lib/dom.js";
import { artistsOf, capitalised, clock, titleOf } from "../lib/words.js";
import { player } from "../player/player.js";
import { iconButton } from "./buttons.js";
import { cover } from "./cover.js";
import { icon } from "./icons.js";
import { openTrackMenu } from "./track-menu.js";

const MOTION = { duration: 420, easing: "cubic-bezier(.2, .8, .2, 1)" };
const MOST_ANIMATED = 60;

/**
 * onplay(track): if given, a row's cover plays it.
 * choices(track): `{ symbol, label, run }` for each of the list's own buttons on a row. One that
 *   toggles also has `pressed` and `undoLabel`.
 * badge(track): a word to show beside the title.
 */
export function trackList({ label, signal, onplay, choices = () => [], badge = () => null }) {
  const element = el("ol.tracks", { "aria-label": label, onkeydown, onfocusin });
  let rows = new Map();
  let tabbable = null;
  const items = () => [...rows.values()].map(({ item }) => item);

  function show(tracks) {
    const focused = focusIn(element);
    const animated = rows.size > 0 && tracks.length <= MOST_ANIMATED && motionIsWelcome();
    const tops = animated && new Map(items().map((item) => [item, item.offsetTop]));
    rows = reused(rows, tracks, (track) => row(track, onplay, choices));
    for (const { track, update } of rows.values()) update(badge(track));
    arrange(element, items());
    if (animated) glide(element, tops);
    markPlaying();
    makeTabbable(element.contains(tabbable) ? tabbable : element.firstChild);
    if (focused && !element.contains(document.activeElement)) focusAt(element, focused);
  }

  function markPlaying() {
    const playing = player.value.programme?.current.id;
    for (const { item, track } of rows.values()) item.ariaCurrent = track.id === playing || null;
  }

  // Tab passes through one row's buttons, and the arrow keys move between rows.
  function makeTabbable(item) {
    tabbable = item;
    for (const button of element.querySelectorAll("button")) {
      button.tabIndex = item.contains(button) ? 0 : -1;
    }
  }

  function onfocusin({ target }) {
    makeTabbable(target.closest("li"));
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const { place, column } = focusIn(element);
    focusAt(element, { place: Math.max(0, place + step), column });
  }

  if (onplay) player.watch(markPlaying, signal);
  return { element, show };
}

/** Rows by key, keeping those that exist. A track that is listed twice gets two. */
function reused(rows, tracks, makeRow) {
  const next = new Map();
  for (const track of tracks) {
    let key = track.id;
    while (next.has(key)) key += "\n";
    next.set(key, Object.assign(rows.get(key) ?? makeRow(track), { track }));
  }
  return next;
}

function row(first, onplay, choices) {
  const title = titleOf(first);
  const [tag, reason] = [el("span.badge"), el("span.reason")];
  const play = el(
    "button.row-play",
    { type: "button", "aria-label": `Play ${title}`, onclick: () => onplay(made.track) },
    icon("play"),
  );
  const buttons = choices(first).map(({ symbol, label }, column) =>
    iconButton(symbol, `${label} ${title}`, () => choices(made.track)[column].run(), "choice"),
  );
  const more = iconButton("more", `More for ${title}`, () => {
    openTrackMenu(more, made.track, choices(made.track));
  });
  const item = el(
    "li.track",
    {},
    el("span.art", {}, cover(first), onplay && first.playable && play),
    el(
      "span.words",
      {},
      el("span.line", {}, el("span.title", { title }, title), tag),
      el("span.artists", {}, artistsOf(first)),
    ),
    reason,
    el("span.figure.year", {}, first.year && String(first.year)),
    el("span.figure", {}, first.duration_ms && clock(first.duration_ms / 1000)),
    el("span.actions", {}, buttons, more),
  );

  function update(badge) {
    tag.textContent = badge;
    reason.textContent = reason.title = capitalised(made.track.reason);
    for (const [column, { pressed }] of choices(made.track).entries()) {
      buttons[column].ariaPressed = pressed ?? null;
    }
  }

  const made = { item, track: first, update };
  return made;
}

/** Moves only the rows that are out of place, since a moved element loses the focus. */
function arrange(list, items) {
  const wanted = new Set(items);
  for (const item of [...list.children]) if (!wanted.has(item)) item.remove();
  let next = list.firstChild;
  for (const item of items) {
    if (item === next) next = next.nextSibling;
    else list.insertBefore(item, next);
  }
}

function glide(list, tops) {
  const moves = [...list.children].map((item) => [item, tops.get(item) - item.offsetTop]);
  for (const [item, distance] of moves) {
    if (!tops.has(item)) item.animate({ opacity: [0, 1], translate: ["16px", "0"] }, MOTION);
    else if (distance) item.animate({ translate: [`0 ${distance}px`, "0"] }, MOTION);
  }
}

const motionIsWelcome = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

// Columns count from the right, where every row has the same buttons.
const buttonsOf = (item) => [...item.querySelectorAll("button")].reverse();

function focusIn(list) {
  const item = document.activeElement.closest("li");
  if (item?.parentNode !== list) return null;
  const column = buttonsOf(item).indexOf(document.activeElement);
  return { place: [...list.children].indexOf(item), column };
}

function focusAt(list, { place, column }) {
  const item = list.children[place] ?? list.lastChild;
  if (item) (buttonsOf(item)[column] ?? buttonsOf(item).at(-1)).focus();
}
