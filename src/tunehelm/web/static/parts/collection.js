// The page of a fixed list of tracks, such as a saved playlist or a daily mix.

import { el } from "../lib/dom.js";
import { extentOf } from "../lib/words.js";
import { playList } from "../player/player.js";
import { hueOf } from "./artwork.js";
import { button } from "./buttons.js";
import { collage } from "./cover.js";
import { offerDownload } from "./keeping.js";
import { noteList } from "./states.js";
import { trackList } from "./track-list.js";

export function collection({ kind, name, tracks, notes = [], actions, choices, signal }) {
  const onplay = (track) => playList(name, tracks, track);
  const rows = trackList({ label: name, signal, onplay, choices });
  rows.show(tracks);
  const play = button("Play", () => onplay(), { symbol: "play", style: "primary" });
  const download = button("Download", () => offerDownload(download, name, tracks), {
    symbol: "download",
  });
  const details = el(
    "div.details",
    {},
    el("p.eyebrow", {}, kind),
    el("h1", {}, name),
    el("p.byline", {}, extentOf(tracks)),
    el("div.toolbar", {}, tracks.some(({ playable }) => playable) && play, download, actions),
  );
  const mood = tracks.length ? hueOf(tracks[0]) : null;
  return [
    el("header.hero", { "--mood": mood }, collage(tracks), details),
    ...noteList(notes),
    rows.element,
  ];
}
