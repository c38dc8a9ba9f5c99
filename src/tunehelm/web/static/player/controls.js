// The player's controls. The bar and the radio view each build their own from these.

import { el } from "../lib/dom.js";
import { clock } from "../lib/words.js";
import { iconButton, relabel } from "../parts/buttons.js";
import { deck, dislike, like, player, previous, skip, togglePlay } from "./player.js";

export function transport(signal) {
  const play = iconButton("play", "Play", togglePlay, "play");
  const liked = iconButton("like", "Like", like, "like");
  const before = [
    iconButton("dislike", "Dislike", dislike),
    iconButton("previous", "Back", previous),
  ];
  const after = [iconButton("next", "Skip", skip, "skip"), liked];
  deck.status.watchPart(
    ({ playing }) => playing,
    (playing) => (playing ? relabel(play, "pause", "Pause") : relabel(play, "play", "Play")),
    signal,
  );
  player.watch(({ programme, play }) => {
    for (const control of [...before, ...after]) control.disabled = !programme;
    liked.ariaPressed = Boolean(play?.liked);
  }, signal);
  return el("div.transport", {}, before, play, after);
}

export function seekBar(signal) {
  const [elapsed, total] = [el("span"), el("span")];
  const range = el("input.range", { type: "range", min: 0, step: 1, "aria-label": "Position" });
  let dragging = false;

  function show(position) {
    const { duration } = deck.status.value;
    range.disabled = !duration;
    range.max = Math.floor(duration);
    range.value = Math.floor(position);
    range.style.setProperty("--to", range.valueAsNumber / range.max || 0);
    range.ariaValueText = `${clock(position)} of ${clock(duration)}`;
    elapsed.textContent = clock(position);
    total.textContent = clock(duration);
  }

  range.addEventListener("input", () => {
    dragging = true;
    show(range.valueAsNumber);
  });
  range.addEventListener("change", () => deck.seek(range.valueAsNumber));
  // A drag that ends where it began fires no "change".
  for (const type of ["change", "pointerup", "pointercancel"]) {
    range.addEventListener(type, () => setTimeout(() => (dragging = false)));
  }
  deck.status.watch(({ position }) => dragging || show(position), signal);
  return el("div.seek", {}, elapsed, range, total);
}

export function volumeControl() {
  const mute = iconButton("volume", "Mute", () => deck.toggleMute());
  const range = el("input.range", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.05,
    "aria-label": "Volume",
    oninput: () => deck.setVolume({ volume: range.valueAsNumber }),
  });
  deck.status.watchPart(
    ({ volume, muted }) => (muted ? 0 : volume),
    (level) => {
      range.value = level;
      range.style.setProperty("--to", level);
      relabel(mute, level ? "volume" : "muted", deck.status.value.muted ? "Unmute" : "Mute");
    },
  );
  return el("div.volume", {}, mute, range);
}
