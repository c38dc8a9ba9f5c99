// The home view: what is on, what comes next, and ways to start something else.

import { el } from "../lib/dom.js";
import { button } from "../parts/buttons.js";
import { section } from "../parts/layout.js";
import { groupSeed, searchBox } from "../parts/search.js";
import { loaded, skeleton } from "../parts/states.js";
import { tuneTo } from "../parts/track-menu.js";
import { startMixFrom } from "../mixing/draft.js";
import { get } from "../server/api.js";
import { canPlay } from "../server/library.js";
import { dailyShelf } from "./daily.js";
import { hero } from "./radio-hero.js";
import { onAir } from "./radio-queue.js";

const SUGGESTIONS = 6;

export default {
  path: "",
  title: "Radio",
  symbol: "radio",

  render({ signal }) {
    const start = canPlay() ? tuneTo : startMixFrom;
    const known = get("search", { q: "", limit: SUGGESTIONS });
    const covers = known.then(
      ({ tracks }) => tracks,
      () => [],
    );
    return [
      searchBox("Start from a song, artist or genre", start),
      hero(covers, signal),
      onAir(signal),
      dailyShelf(),
      loaded(skeleton("chips", SUGGESTIONS), async () => suggestions(await known, start)),
    ];
  },
};

function suggestions({ genres, artists }, start) {
  const seeds = [
    ...genres.map((genre) => groupSeed("genre", genre)),
    ...artists.map((artist) => groupSeed("artist", artist)),
  ];
  const buttons = seeds.map((seed) => button(seed.name, () => start(seed), { symbol: seed.kind }));
  return seeds.length > 0 && section("Start somewhere else", el("div.toolbar", {}, buttons));
}
