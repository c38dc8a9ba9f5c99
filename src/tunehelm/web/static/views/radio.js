// The home view: what is on, what comes next, and ways to start something else.

import { el } from "../lib/dom.js";
import { button } from "../parts/buttons.js";
import { icon } from "../parts/icons.js";
import { section } from "../parts/layout.js";
import { groupSeed, searchBox } from "../parts/search.js";
import { loaded, skeleton } from "../parts/states.js";
import { tuneTo } from "../parts/track-menu.js";
import { startMixFrom } from "../mixing/draft.js";
import { get } from "../server/api.js";
import { canPlay, followLibrary, isActive, library } from "../server/library.js";
import { dailyShelf } from "./daily.js";
import { analysedWords } from "./library.js";
import { hero } from "./radio-hero.js";
import { onAir } from "./radio-queue.js";

const SUGGESTIONS = 8;
// Some files can never be analysed, and must not keep the reminder up.
const WELL_ANALYSED = 0.9;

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
      onAir(hero(covers, signal), signal),
      analysisNote(signal),
      dailyShelf(),
      loaded(skeleton("chips", SUGGESTIONS), async () => suggestions(await known, start)),
    ];
  },
};

function analysisNote(signal) {
  const words = el("span");
  const note = el("p.note", {}, icon("info"), words, el("a", { href: "#/library" }, "Details"));
  library.watch((status) => {
    note.hidden = status.analyzed >= WELL_ANALYSED * status.playable;
    words.textContent = `${analysedWords(status)}.`;
  }, signal);
  if (library.value.jobs.some(isActive)) followLibrary(signal);
  return note;
}

function suggestions({ genres, artists }, start) {
  const seeds = [
    ...genres.map((genre) => groupSeed("genre", genre)),
    ...artists.map((artist) => groupSeed("artist", artist)),
  ];
  const buttons = seeds.map((seed) => button(seed.name, () => start(seed), { symbol: seed.kind }));
  return seeds.length > 0 && section("Start somewhere else", el("div.toolbar", {}, buttons));
}
