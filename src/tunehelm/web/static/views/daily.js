// The listener's daily mixes: a shelf of them for other views, and a page for each.

import { el } from "../lib/dom.js";
import { button } from "../parts/buttons.js";
import { collection } from "../parts/collection.js";
import { collage } from "../parts/cover.js";
import { saveAsPlaylist } from "../parts/keeping.js";
import { card, section } from "../parts/layout.js";
import { emptyState, loaded, noteList, skeleton } from "../parts/states.js";
import { get } from "../server/api.js";

const KIND = "Daily mix";

// A listener's skips can change the day's mixes, and a card must open the mix that it showed.
let shelved = null;

async function dailyMixes() {
  const day = new Date().toDateString();
  if (shelved?.day !== day) shelved = { day, ...(await get("daily")) };
  return shelved;
}

export default {
  path: "daily",
  title: KIND,

  render: ({ id, signal }) =>
    loaded(skeleton("page", 8), async () => {
      const mix = (await dailyMixes()).mixes[Number(id) - 1];
      if (!mix) return emptyState("playlist", "No such mix today", "Daily mixes change each day.");
      const save = button("Save", () => saveAsPlaylist(mix.name, mix.tracks), { symbol: "plus" });
      return collection({ ...mix, kind: KIND, actions: [save], signal });
    }),
};

export function dailyShelf() {
  const shelf = loaded(skeleton("cards", 4), async () => {
    const { mixes, notes } = await dailyMixes();
    return mixes.length ? el("div.cards", {}, mixes.map(dailyCard)) : noteList(notes);
  });
  return section("Made for today", shelf);
}

function dailyCard({ name, tracks }, place) {
  const artists = new Set(tracks.flatMap((track) => track.artists.slice(0, 1)));
  return card(`#/daily/${place + 1}`, collage(tracks), name, [...artists].slice(0, 3).join(", "));
}
