// The shape of a mix: a strip of bars for each measure, with one bar a track.

import { el } from "../lib/dom.js";
import { titleOf } from "../lib/words.js";

// A scale only ever widens. One that fitted each mix would hide what a slider has changed.
const MEASURES = [
  { field: "energy", label: "Energy", scale: [0, 1], say: (rank) => `${Math.round(rank * 100)}%` },
  { field: "year", label: "Year", scale: [1970, new Date().getFullYear()], say: Math.round },
  { field: "popularity", label: "Popularity", scale: [0, 100], say: Math.round },
];

export function mixPlot() {
  const strips = MEASURES.map(strip);
  return {
    element: el("div.plot", {}, ...strips.map(({ element }) => element)),
    show: (tracks) => strips.forEach(({ show }) => show(tracks)),
  };
}

function strip({ field, label, scale: [low, high], say }) {
  const mean = el("strong", {}, "–");
  const bars = el("div.bars", { role: "img", "aria-label": label });

  function show(tracks) {
    const known = tracks.map((track) => track[field]).filter((value) => value != null);
    [low, high] = [Math.min(low, ...known), Math.max(high, ...known)];
    const total = known.reduce((sum, value) => sum + value, 0);
    mean.textContent = known.length ? say(total / known.length) : "–";
    bars.ariaLabel = `${label} of each track: ${known.map(say).join(", ") || "not known"}`;
    // Bars are reused, so that they glide to their new heights.
    while (bars.children.length > tracks.length) bars.lastChild.remove();
    while (bars.children.length < tracks.length) bars.append(el("span"));
    tracks.forEach((track, place) => draw(bars.children[place], track));
  }

  function draw(bar, track) {
    const value = track[field];
    bar.classList.toggle("unknown", value == null);
    bar.style.setProperty("--level", value == null ? 0 : (value - low) / (high - low));
    bar.title = `${titleOf(track)}: ${value == null ? "not known" : say(value)}`;
  }

  return { element: el(`figure.${field}`, {}, el("figcaption", {}, label, mean), bars), show };
}
