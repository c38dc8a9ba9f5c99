// What comes next, what came before, and the sliders of the radio that is on.

import { el, fill } from "../lib/dom.js";
import { latestOnly } from "../lib/timing.js";
import { steeringPanel } from "../mixing/sliders.js";
import { sliderPresets } from "../mixing/steering.js";
import { button } from "../parts/buttons.js";
import { icon } from "../parts/icons.js";
import { section } from "../parts/layout.js";
import { noteList } from "../parts/states.js";
import { trackList } from "../parts/track-list.js";
import { player, startRadio, steerRadio } from "../player/player.js";

const CAUSES = {
  skip: "Changed course after your skip",
  dislike: "Steering away from that",
  like: "More like that",
  steer: "Following your sliders",
  ban: "Replanned around your bans",
};
const VERDICTS = {
  skip: "Skipped",
  dislike: "Disliked",
  like: "Liked",
  unplayable: "Would not play",
  ban: "Banned",
};

export function onAir(hero, signal) {
  const tuner = el("div.panel.tuner");
  const element = el("div.radio", {}, hero, upNext(signal), tuner, earlier(signal));
  player.watchPart(
    ({ programme }) => programme && (programme.id ?? "list"),
    (on) => {
      element.classList.toggle("off", !on);
      if (on) fill(tuner, on === "list" ? radioOffer() : sliders(player.value.programme.steering));
    },
    signal,
  );
  return element;
}

function upNext(signal) {
  const badge = ({ id }) => (announced(player.value)?.fresh.includes(id) ? "New" : null);
  const rows = trackList({ label: "Up next", signal, badge });
  const [course, notes] = [el("p.course", { role: "status" }), el("div")];
  player.watch((state) => {
    if (!state.programme) return;
    const change = announced(state);
    rows.show(state.programme.queue);
    fill(course, change && icon("turn"), change && CAUSES[change.cause]);
    const last = state.programme.queue.length ? [] : ["This is the last track."];
    fill(notes, noteList([...state.programme.notes, ...last]));
  }, signal);
  const element = section("Up next", course, rows.element, notes);
  element.classList.add("queue");
  return element;
}

function announced({ programme, change }) {
  return programme.kind === "radio" && change?.cause in CAUSES ? change : null;
}

function earlier(signal) {
  const badge = (track) => VERDICTS[player.value.earlier.find((it) => it.track === track).outcome];
  const rows = trackList({ label: "Just played", signal, badge });
  const hint = el("p.prose", {}, "The radio learns from what you finish, skip and like.");
  const element = section("Just played", hint, rows.element);
  element.classList.add("earlier", "panel");
  player.watchPart(
    ({ earlier }) => earlier,
    (earlier) => {
      hint.hidden = earlier.length > 0;
      rows.show(earlier.map(({ track }) => track));
    },
    signal,
  );
  return element;
}

function sliders(initial) {
  let wanted;
  // The player shows the reply and any error itself.
  const send = latestOnly({ ask: () => steerRadio(wanted), show() {}, fail() {} });
  const panel = steeringPanel(sliderPresets(), initial, (steering) => {
    wanted = steering;
    send();
  });
  return section("Steer", panel);
}

function radioOffer() {
  return section(
    "Playing in order",
    el("p.prose", {}, "A list keeps its order. The radio changes course as you skip and like."),
    el(
      "div.toolbar",
      {},
      button("Switch to my radio", () => startRadio(), { symbol: "radio" }),
    ),
  );
}
