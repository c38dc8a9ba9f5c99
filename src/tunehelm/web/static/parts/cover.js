import { el } from "../lib/dom.js";
import { urlOf } from "../server/api.js";
import { artwork } from "./artwork.js";
import { icon } from "./icons.js";

const coverless = new Set();

/** Generated art, with the real cover over it once that has loaded. */
export function cover(track) {
  const image =
    track.playable &&
    !coverless.has(track.id) &&
    el("img", {
      alt: "",
      loading: "lazy",
      src: urlOf("cover", { id: track.id }),
      onerror() {
        coverless.add(track.id);
        image.remove();
      },
    });
  return el("span.cover", { "aria-hidden": "true" }, artwork(track), image);
}

export const blankCover = (symbol) => el("span.cover.blank", {}, symbol && icon(symbol));

/** Four covers in a square, or one if there are too few. */
export function collage(tracks) {
  if (tracks.length < 4) return tracks.length ? cover(tracks[0]) : blankCover("playlist");
  return el("span.cover.collage", {}, tracks.slice(0, 4).map(cover));
}
