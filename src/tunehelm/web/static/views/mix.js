// Making a mix: seeds and sliders on one side, and the list that follows them on the other.

import { el, fill } from "../lib/dom.js";
import { randomSeed } from "../lib/random.js";
import { counted, extentOf, titleOf } from "../lib/words.js";
import { addSeed, ask, draft, nameOf, progress, remove, togglePin } from "../mixing/draft.js";
import { mixPlot } from "../mixing/plot.js";
import { steeringPanel } from "../mixing/sliders.js";
import { presets } from "../mixing/steering.js";
import { button, iconButton } from "../parts/buttons.js";
import { icon } from "../parts/icons.js";
import { offerDownload, saveAsPlaylist } from "../parts/keeping.js";
import { pageHeader, section } from "../parts/layout.js";
import { scheduleMix } from "../parts/saved-form.js";
import { searchBox } from "../parts/search.js";
import { emptyState, errorState, noteList, skeleton } from "../parts/states.js";
import { toast } from "../parts/toast.js";
import { trackList } from "../parts/track-list.js";
import { playList, startRadio } from "../player/player.js";
import { canPlay } from "../server/library.js";

const LENGTHS = [10, 20, 30, 50, 100];

const mixName = () => `${nameOf(draft.value)} mix`;

export default {
  path: "mix",
  title: "Mix",
  symbol: "mix",

  render({ signal }) {
    if (!draft.value.tracks) ask();
    const plot = mixPlot();
    draft.watchPart(
      ({ tracks }) => tracks,
      (tracks) => plot.show(tracks ?? []),
      signal,
    );
    const sliders = steeringPanel(presets, draft.value.steering, (steering) => ask({ steering }));
    return el(
      "div.mixer",
      {},
      el("div.seeding", {}, searchBox("Add a song, artist or genre", addSeed), seeds(signal)),
      header(signal),
      el("div.panel", {}, section("Steer", sliders, variations())),
      el("div.result", {}, plot.element, result(signal)),
    );
  },
};

function header(signal) {
  const withTracks = (label, run, options) =>
    button(label, (event) => run(mixName(), draft.value.tracks, event.currentTarget), options);
  const buttons = [
    canPlay() &&
      withTracks("Play", (name, tracks) => playList(name, tracks), {
        symbol: "play",
        style: "primary",
      }),
    withTracks("Save", saveAsPlaylist, { symbol: "plus" }),
    withTracks("Download", (name, tracks, anchor) => offerDownload(anchor, name, tracks), {
      symbol: "download",
    }),
    withTracks("Schedule", (name) => scheduleMix(name, draft.value), { symbol: "clock" }),
  ].filter(Boolean);
  const element = pageHeader(mixName(), "Mixing…", buttons);
  draft.watch(({ tracks }) => {
    element.querySelector("h1").textContent = mixName();
    if (tracks) element.querySelector("p").textContent = extentOf(tracks);
    for (const control of buttons) control.disabled = !tracks?.length;
  }, signal);
  return element;
}

function seeds(signal) {
  const element = el("ul.seeds", { "aria-label": "Seeds" });
  function chip(seed) {
    function drop() {
      ask({ seeds: draft.value.seeds.filter((other) => other !== seed) });
      document.querySelector("[role=combobox]").focus();
    }
    const cross = iconButton("close", `Remove the seed ${seed.name}`, drop);
    return el("li.seed", {}, icon(seed.kind), el("span.title", {}, seed.name), cross);
  }
  const hint = el("li.hint", {}, "With no seed, the mix starts from your own listening.");
  draft.watchPart(
    ({ seeds }) => seeds,
    (seeds) => fill(element, seeds.length ? seeds.map(chip) : hint),
    signal,
  );
  return element;
}

function variations() {
  const options = LENGTHS.map((length) =>
    el(
      "option",
      { value: length, selected: length === draft.value.length },
      counted(length, "track"),
    ),
  );
  const onchange = ({ target }) => ask({ length: Number(target.value) });
  return el(
    "div.toolbar",
    {},
    el("select.button", { "aria-label": "Length", onchange }, options),
    canPlay() &&
      button("Radio", playAsRadio, { symbol: "radio", title: "Play these settings as a radio" }),
    iconButton("shuffle", "Draw another mix", () => ask({ seed: randomSeed() }), "filled"),
  );
}

function playAsRadio() {
  const { seeds, steering } = draft.value;
  location.hash = "#/";
  startRadio({
    name: `${nameOf(draft.value)} radio`,
    seeds: seeds.map(({ seed }) => seed),
    steering,
  });
}

function result(signal) {
  const onplay = (track) => playList(mixName(), draft.value.tracks, track);
  const rows = trackList({ label: "Mix", signal, onplay, choices });
  const [standIn, notesBelow] = [el("div"), el("div", { role: "status" })];

  function show() {
    const [{ tracks, notes }, { busy, error }] = [draft.value, progress.value];
    rows.element.ariaBusy = busy;
    rows.show(error ? [] : (tracks ?? []));
    fill(standIn, error ? errorState(error, () => ask()) : standInFor(tracks));
    fill(notesBelow, error ? [] : noteList(notes), removedNote(draft.value));
  }

  draft.watch(show, signal);
  progress.watch(show, signal);
  return [standIn, rows.element, notesBelow];
}

function removedNote({ removed }) {
  if (!removed.length) return null;
  const letBack = el("button", { type: "button", onclick: () => ask({ removed: [] }) }, "Reset");
  return el(
    "p.note",
    {},
    icon("info"),
    `Kept out: ${counted(removed.length, "removed track")}.`,
    letBack,
  );
}

function standInFor(tracks) {
  if (!tracks) return skeleton("rows", 8);
  if (tracks.length) return null;
  const again = button("Start afresh", () => ask({ seeds: [], removed: [] }));
  return emptyState("mix", "Nothing fits", "Try another seed, or lift a ban.", again);
}

function choices(track) {
  const pressed = draft.value.pinned.includes(track.id);
  const takeOut = () => toast(`Removed “${titleOf(track)}” from this mix.`, remove(track));
  return [
    { symbol: "pin", label: "Pin", undoLabel: "Unpin", pressed, run: () => togglePin(track) },
    { symbol: "close", label: "Remove", run: takeOut },
  ];
}
