// The mix that the listener is making: what they have asked for, and the tracks that answer it.

import { recall, remember } from "../lib/memory.js";
import { randomSeed } from "../lib/random.js";
import { State } from "../lib/state.js";
import { latestOnly } from "../lib/timing.js";
import { post } from "../server/api.js";
import { onBanChange } from "../server/bans.js";
import { NEUTRAL } from "./steering.js";

/**
 * pinned, removed: track ids. seed: the random seed, which stays while the sliders move.
 * tracks: null until the first answer.
 */
export const draft = new State({
  seeds: [],
  steering: NEUTRAL,
  length: 20,
  seed: randomSeed(),
  pinned: [],
  removed: [],
  tracks: null,
  notes: [],
});

export const progress = new State({ busy: false, error: null });

export function restoreDraft() {
  draft.update(recall("draft", {}));
  draft.watch((value) => remember("draft", value));
  onBanChange((change) => draft.value.tracks && applyBan(change));
}

/** Change what is asked for, and mix again. */
export function ask(changes = {}) {
  draft.update(changes);
  progress.set({ busy: true, error: null });
  mixAgain();
}

export function addSeed(added) {
  ask({ seeds: [...draft.value.seeds.filter(({ seed }) => seed !== added.seed), added] });
}

export function startMixFrom(seed) {
  ask({ seeds: [seed], pinned: [], removed: [] });
  location.hash = "#/mix";
}

export function togglePin({ id }) {
  const { pinned } = draft.value;
  draft.update({ pinned: pinned.includes(id) ? without(pinned, id) : [...pinned, id] });
}

/** Takes the track out of this mix and leaves the rest as they are. Returns how to undo that. */
export function remove(track) {
  const { tracks, pinned, removed } = draft.value;
  const place = tracks.indexOf(track);
  draft.update({
    tracks: tracks.toSpliced(place, 1),
    pinned: without(pinned, track.id),
    removed: [...removed, track.id],
  });
  return () =>
    draft.update({
      tracks: draft.value.tracks.toSpliced(place, 0, track),
      removed: without(draft.value.removed, track.id),
    });
}

/** The start of a name, to which "mix" or "radio" is added. */
export function nameOf({ seeds }) {
  const names = seeds.map(({ name }) => name);
  return names.length > 2 ? `${names[0]} and more` : names.join(" and ") || "Your";
}

const without = (ids, id) => ids.filter((other) => other !== id);

const mixAgain = latestOnly({
  ask() {
    const { seeds, steering, length, seed, removed } = draft.value;
    const asked = { seeds: seeds.map(({ seed }) => seed), length, seed, exclude_tracks: removed };
    return post("mix", { ...asked, ...steering });
  },
  show({ tracks, notes }, final) {
    draft.update({ tracks: aroundPins(tracks), notes });
    if (final) progress.set({ busy: false, error: null });
  },
  fail: (error) => progress.set({ busy: false, error }),
});

/** Each pinned track keeps its place, and fresh tracks fill the places between. */
function aroundPins(fresh) {
  const { tracks, pinned, removed, length } = draft.value;
  const pins = [...(tracks ?? []).entries()].filter(([, { id }]) => pinned.includes(id));
  const result = fresh.filter(({ id }) => !pinned.includes(id) && !removed.includes(id));
  result.splice(Math.max(0, length - pins.length));
  for (const [place, track] of pins) result.splice(place, 0, track);
  return result;
}

function applyBan({ isBanned, lifted }) {
  if (lifted) ask();
  else draft.update({ tracks: draft.value.tracks.filter((track) => !isBanned(track)) });
}
