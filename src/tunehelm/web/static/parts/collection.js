// The page of a fixed list of tracks, such as a saved playlist or a daily mix.

import { el } from "../lib/dom.js";
import { dotted, extentOf } from "../lib/words.js";
import { playList } from "../player/player.js";
import { button } from "./buttons.js";
import { collage, tint } from "./cover.js";
import { offerDownload } from "./keeping.js";
import { noteList } from "./states.js";
import { trackList } from "./track-list.js";

export function collection({
  kind,
  name,
  title = name,
  about,
  tracks,
  notes = [],
  actions,
  signal,
}) {
  const onplay = (track) => playList(name, tracks, track);
  const rows = trackList({ label: name, signal, onplay });
  rows.show(tracks);
  const play = button("Play", () => onplay(), { symbol: "play", style: "primary" });
  const download = button("Download", () => offerDownload(download, name, tracks), {
    symbol: "download",
  });
  const details = el(
    "div.details",
    {},
    el("p.eyebrow", {}, kind),
    el("h1", { title }, title),
    el("p.byline", {}, dotted(about, extentOf(tracks))),
    el("div.toolbar", {}, tracks.some(({ playable }) => playable) && play, download, actions),
  );
  const picture = collage(tracks);
  const hero = el("header.hero", {}, picture, details);
  tint(hero, picture);
  return [hero, ...noteList(notes), rows.element];
}
