// The strip at the foot of every view.

import { el, fill } from "../lib/dom.js";
import { artistsOf, titleOf } from "../lib/words.js";

import { blankCover, cover } from "../parts/cover.js";
import { canPlay, library } from "../server/library.js";
import { seekBar, transport, volumeControl } from "./controls.js";
import { player } from "./player.js";

export function playerBar() {
  const now = el("a.now", { href: "#/", "aria-live": "polite" });
  const middle = el("div.middle", {}, transport(), seekBar());
  const bar = el("section.player", { "aria-label": "Player" }, now, middle, volumeControl());
  player.watchPart(
    ({ programme }) => programme?.current.id,
    () => show(now, player.value.programme?.current),
  );
  library.watch(({ ready }) => (bar.hidden = !ready || !canPlay()));
  return bar;
}

function show(now, track) {
  const [title, artists] = track
    ? [titleOf(track), artistsOf(track)]
    : ["Nothing is playing", "Press play to start your radio"];
  const words = el("span.words", {}, el("span.title", {}, title), el("span.artists", {}, artists));
  fill(now, track ? cover(track) : blankCover("radio"), words);
}
