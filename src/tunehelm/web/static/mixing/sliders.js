// The panel of presets and sliders that edits a steering.

import { el } from "../lib/dom.js";
import { capitalised } from "../lib/words.js";
import { AT_REST, slidersOf } from "./steering.js";

const BALANCED = { name: null, summary: "your taste alone" };

const SLIDERS = [
  { name: "popular", label: "Popularity", ends: ["Deep cuts", "Hits"], min: -1 },
  { name: "recent", label: "Era", ends: ["Older", "Newer"], min: -1 },
  { name: "familiar", label: "Familiarity", ends: ["New to me", "Favourites"], min: -1 },
  { name: "smooth", label: "Flow", ends: ["Varied", "Smooth"], min: 0 },
  // With no taste and the others at rest, there would be nothing to mix by.
  { name: "taste", label: "Taste", ends: ["Loose", "Faithful"], min: 0.1 },
];

export function steeringPanel(presets, initial, onchange) {
  let steering = initial;
  const choices = [BALANCED, ...presets];
  const chips = choices.map((preset) =>
    chip(preset, () => set({ preset: preset.name, steer: {} })),
  );
  const sliders = SLIDERS.map((spec) =>
    slider(spec, (value) => set({ ...steering, steer: { ...steering.steer, [spec.name]: value } })),
  );

  function set(changed) {
    steering = changed;
    show();
    onchange(steering);
  }

  function show() {
    const custom = !steering.preset && Object.keys(steering.steer).length > 0;
    for (const [place, { name }] of choices.entries()) {
      chips[place].ariaPressed = name === steering.preset && !custom;
    }
    for (const { show } of sliders) show(slidersOf(steering));
  }

  show();
  return el(
    "div.steering",
    {},
    el("div.chips", { role: "group", "aria-label": "Presets" }, chips),
    el("div.sliders", {}, ...sliders.map(({ element }) => element)),
  );
}

function chip({ name, summary }, onclick) {
  const label = capitalised((name ?? "balanced").replace("-", " "));
  return el("button.chip", { type: "button", title: capitalised(summary), onclick }, label);
}

function slider({ name, label, ends, min }, oninput) {
  const rest = AT_REST[name];
  const along = (value) => (value - min) / (1 - min);
  const range = el("input.range", {
    type: "range",
    min,
    max: 1,
    step: 0.05,
    "aria-label": label,
    oninput: () => oninput(range.valueAsNumber),
    ondblclick: () => oninput(rest),
  });
  const unread = { "aria-hidden": "true" }; // The range itself says all of this.
  const [low, high] = ends.map((end) => el("span.end", unread, end));

  function show(values) {
    const value = values[name];
    range.value = value;
    range.style.setProperty("--from", along(Math.min(0, value)));
    range.style.setProperty("--to", along(Math.max(0, value)));
    range.ariaValueText = `${Math.round(Math.abs(value) * 100)}% ${ends[value < 0 ? 0 : 1]}`;
    low.classList.toggle("leaning", value < rest);
    high.classList.toggle("leaning", value > rest);
  }

  return { element: el("div.slider", {}, el("span.name", unread, label), low, range, high), show };
}
