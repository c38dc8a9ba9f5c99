import { el } from "../lib/dom.js";
import { urlOf } from "../server/api.js";
import { albumOf, artwork } from "./artwork.js";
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
      onload: () => image.classList.add("loaded"),
      onerror() {
        coverless.add(track.id);
        image.remove();
      },
    });
  return el("span.cover", { "aria-hidden": "true" }, artwork(track), image);
}

export const blankCover = (symbol) => el("span.cover.blank", {}, symbol && icon(symbol));

/** Four different covers in a square, or one if there are too few. */
export function collage(all) {
  const tracks = [...new Map(all.map((track) => [albumOf(track), track])).values()];
  if (tracks.length < 4) return tracks.length ? cover(tracks[0]) : blankCover("playlist");
  return el("span.cover.collage", {}, tracks.slice(0, 4).map(cover));
}

/** Set `--tint` on `element` to the colour of `picture`'s first cover. */
export function tint(element, picture) {
  const image = picture.querySelector("img");
  const paint = (colour) => element.style.setProperty("--tint", colour);
  const hue = picture.querySelector(".artwork")?.style.getPropertyValue("--hue");
  const fromArtwork = () => hue && paint(`oklch(0.6 0.1 ${hue})`);
  if (!image) return fromArtwork();
  image.addEventListener("error", fromArtwork);
  image.addEventListener("load", () => image.isConnected && paint(meanColour(image)));
}

function meanColour(image) {
  const context = el("canvas", { width: 1, height: 1 }).getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, 1, 1);
  return `rgb(${context.getImageData(0, 0, 1, 1).data.slice(0, 3).join(" ")})`;
}
