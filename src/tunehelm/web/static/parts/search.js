// A box that finds a seed: `{ seed, name, kind }`, where `seed` is what a request takes.

import { el, fill } from "../lib/dom.js";
import { latestOnly } from "../lib/timing.js";
import { capitalised, counted, creditsOf, titleOf } from "../lib/words.js";
import { get } from "../server/api.js";
import { blankCover, cover } from "./cover.js";
import { icon } from "./icons.js";

const MOST_OF_A_GROUP = 2;
const MOST_TRACKS = 6;

export const trackSeed = (track) => ({ seed: track.id, name: titleOf(track), kind: "track" });

export const groupSeed = (kind, { seed, name }) => ({ seed, name, kind });

/** `id` is that of its list, for a page that holds two boxes. */
export function searchBox(label, onchoose, id = "matches") {
  const input = el("input", {
    type: "text",
    role: "combobox",
    placeholder: label,
    maxlength: 200,
    autocomplete: "off",
    spellcheck: "false",
    enterkeyhint: "search",
    "aria-label": label,
    "aria-controls": id,
    "aria-autocomplete": "list",
    "aria-expanded": "false",
  });
  const list = el("ul", { id, role: "listbox", "aria-label": "Matches" });
  const message = el("p", { role: "status" });
  // A press on the results must not take the focus, which would close them before the click.
  const onmousedown = (event) => event.preventDefault();
  const popup = el("div.matches", { hidden: true, onmousedown }, list, message);
  let matches = [];
  let active = 0;
  let searching = false;
  let chooseOnArrival = false;

  const search = latestOnly({
    ask: () => find(input.value.trim()),
    show: (found, final) => final && show(found, `Nothing matches “${input.value.trim()}”.`),
    fail: (error) => show([], error.message),
  });

  function show(found, ifNone) {
    [matches, searching] = [found, false];
    if (chooseOnArrival && found.length) return choose(found[0]);
    if (!input.value.trim() || document.activeElement !== input) return setOpen(false);
    fill(
      list,
      ...found.map((match, place) => option(match, `${id}-${place}`, () => choose(match))),
    );
    message.textContent = found.length ? "" : ifNone;
    setOpen(true);
    activate(0);
  }

  function setOpen(open) {
    popup.hidden = !open;
    input.ariaExpanded = open;
    if (!open) input.removeAttribute("aria-activedescendant");
  }

  function activate(place) {
    if (!matches.length) return;
    active = (place + matches.length) % matches.length;
    [...list.children].forEach((item, at) => (item.ariaSelected = at === active));
    input.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function choose({ seed }) {
    input.value = "";
    chooseOnArrival = false;
    setOpen(false);
    onchoose(seed);
  }

  const keys = {
    ArrowDown: () => popup.hidden || activate(active + 1),
    ArrowUp: () => popup.hidden || activate(active - 1),
    Escape: () => (popup.hidden ? input.blur() : setOpen(false)),
    Enter() {
      // A quick typist's Enter means the best match for all that they typed.
      if (searching) chooseOnArrival = true;
      else if (!popup.hidden && matches.length) choose(matches[active]);
    },
  };
  input.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.isComposing) return;
    event.preventDefault();
    keys[event.key]();
  });
  for (const type of ["input", "focus"]) {
    input.addEventListener(type, () => {
      [searching, chooseOnArrival] = [true, false];
      search();
    });
  }
  input.addEventListener("blur", () => setOpen(false));
  return el("div.search", { role: "search" }, icon("search"), input, popup);
}

async function find(words) {
  if (!words) return [];
  const { tracks, artists, genres } = await get("search", { q: words, limit: MOST_TRACKS });
  const groups = (kind, found) =>
    found.slice(0, MOST_OF_A_GROUP).map((group) => ({
      seed: groupSeed(kind, group),
      picture: blankCover(kind),
      detail: `${capitalised(kind)} · ${counted(group.tracks, "track")}`,
    }));
  const songs = tracks.map((track) => ({
    seed: trackSeed(track),
    picture: cover(track),
    detail: creditsOf(track),
  }));
  return [...groups("artist", artists), ...groups("genre", genres), ...songs];
}

function option({ seed, picture, detail }, id, onclick) {
  const words = [el("span.title", {}, seed.name), el("span.artists", {}, detail)];
  return el("li", { id, role: "option", onclick }, picture, el("span.words", {}, words));
}
