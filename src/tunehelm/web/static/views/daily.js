// The listener's daily mixes: a shelf of them for other views, and a page for each.

import { el } from "../lib/dom.js";
import { extentOf } from "../lib/words.js";
import { button } from "../parts/buttons.js";
import { collection } from "../parts/collection.js";
import { collage } from "../parts/cover.js";
import { saveAsPlaylist } from "../parts/keeping.js";
import { card, section } from "../parts/layout.js";
import { emptyState, loaded, noteList, skeleton } from "../parts/states.js";
import { get } from "../server/api.js";
import { onBanChange } from "../server/bans.js";

const KIND = "Daily mix";

// A listener's skips can change the day's mixes, and a card must open the mix that it showed.
let shelved = null;
onBanChange(() => (shelved = null));

async function dailyMixes() {
  const day = new Date().toDateString();
  if (shelved?.day !== day) shelved = { day, ...(await get("daily")) };
  return shelved;
}

export default {
  path: "daily",
  title: KIND,

  render({ id, signal }) {
    const page = loaded(skeleton("page", 8), () => dailyPage(Number(id) - 1, signal));
    onBanChange(page.reload, signal);
    return page;
  },
};

async function dailyPage(place, signal) {
  const mix = (await dailyMixes()).mixes[place];
  if (!mix) return emptyState("playlist", "No such mix today", "Daily mixes change each day.");
  const save = button("Save", () => saveAsPlaylist(mix.name, mix.tracks), { symbol: "plus" });
  return collection({ ...mix, ...headings(mix), kind: KIND, actions: save, signal });
}

export function dailyShelf() {
  const shelf = loaded(skeleton("cards.shelf", 4), async () => {
    const { mixes, notes } = await dailyMixes();
    return mixes.length ? el("div.cards.shelf", {}, mixes.map(dailyCard)) : noteList(notes);
  });
  return section("Made for today", shelf);
}

/** A name such as "Soul: A, B and more" is shown as a title and a line under it. */
function headings({ name }) {
  const [title, ...rest] = name.split(": ");
  return { title, about: rest.join(": ") };
}

function dailyCard(mix, place) {
  const { title, about } = headings(mix);
  return card(`#/daily/${place + 1}`, collage(mix.tracks), title, about || extentOf(mix.tracks));
}
