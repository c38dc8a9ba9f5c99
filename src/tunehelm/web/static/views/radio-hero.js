// The top of the home view: the track that is on, or the button that starts the radio.

import { el, fill } from "../lib/dom.js";
import { capitalised, creditsOf, titleOf } from "../lib/words.js";
import { button, iconButton } from "../parts/buttons.js";
import { blankCover, collage, cover, tint } from "../parts/cover.js";
import { openTrackMenu } from "../parts/track-menu.js";
import { seekBar, transport } from "../player/controls.js";
import { player, startRadio } from "../player/player.js";
import { canPlay, WHY_SILENT } from "../server/library.js";

const LONG_TITLE = 20;

const TO_LISTEN = {
  eyebrow: "Your radio",
  title: "Press play",
  text: "Skip what you are not in the mood for, and it changes course.",
  action: playButton,
};

const TO_MIX = {
  eyebrow: "No audio here",
  title: "Mix it, take it with you",
  text: WHY_SILENT,
  action: () => el("a.button.primary.large", { href: "#/mix" }, "Make a mix"),
};

/** `covers` resolves to tracks whose art stands for the library. */
export function hero(covers, signal) {
  const element = el("header.hero.on-air");
  let shown;
  player.watchPart(
    ({ programme }) => Boolean(programme),
    (on) => {
      const hadFocus = element.contains(document.activeElement);
      shown?.abort();
      shown = new AbortController();
      const whileShown = AbortSignal.any([signal, shown.signal]);
      fill(element, on ? nowPlaying(element, whileShown) : invitation(element, covers));
      if (hadFocus) element.querySelector(".play, .primary").focus();
    },
    signal,
  );
  return element;
}

function invitation(banner, covers) {
  const picture = el("div.sleeve", {}, blankCover());
  covers.then((tracks) => {
    fill(picture, collage(tracks));
    if (picture.isConnected) tint(banner, picture);
  });
  const { eyebrow, title, text, action } = canPlay() ? TO_LISTEN : TO_MIX;
  const words = [el("p.eyebrow", {}, eyebrow), el("h1", {}, title), el("p.byline.prose", {}, text)];
  return [picture, el("div.details", {}, words, el("div.toolbar", {}, action()))];
}

function playButton() {
  async function start() {
    // A second press while the first model loads would start a second radio.
    if (play.ariaBusy === "true") return;
    play.ariaBusy = true;
    await startRadio();
    play.ariaBusy = false;
  }
  const play = button("Play my radio", start, { symbol: "play", style: "primary.large" });
  return play;
}

function nowPlaying(banner, signal) {
  const picture = el("div.sleeve");
  const [name, title] = [el("p.eyebrow"), el("h1")];
  const [artists, reason] = [el("p.byline"), el("p.why")];
  const more = iconButton("more", "More for this track", () => {
    const afresh = { symbol: "shuffle", label: "Start my radio afresh", run: startRadio };
    openTrackMenu(more, player.value.programme.current, [afresh]);
  });
  player.watchPart(
    ({ play }) => play?.key,
    () => {
      const { programme } = player.value;
      if (!programme) return;
      const track = programme.current;
      fill(picture, cover(track));
      tint(banner, picture);
      name.textContent = programme.name;
      title.textContent = title.title = titleOf(track);
      title.classList.toggle("long", titleOf(track).length > LONG_TITLE);
      artists.textContent = creditsOf(track);
      reason.textContent = capitalised(track.reason);
    },
    signal,
  );
  const controls = el("div.controls", {}, transport(signal), more);
  return [picture, el("div.details", {}, name, title, artists, reason, seekBar(signal), controls)];
}
