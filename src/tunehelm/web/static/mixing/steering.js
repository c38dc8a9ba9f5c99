// A steering is `{ preset, steer }`, as in a request: `steer` holds only the sliders that the
// listener has moved, and they override the preset's.

import { get } from "../server/api.js";

export const NEUTRAL = { preset: null, steer: {} };

export const AT_REST = { taste: 1, smooth: 0, popular: 0, recent: 0, familiar: 0 };

export const presets = [];

export async function loadPresets() {
  const reply = await get("presets");
  // Those named "pm-…" reproduce a paper's settings, and are not meant for listeners.
  presets.push(...reply.presets.filter(({ name }) => !name.startsWith("pm-")));
}

/** Where every slider stands. */
export function slidersOf({ preset, steer }) {
  return { ...AT_REST, ...presets.find(({ name }) => name === preset)?.steer, ...steer };
}

/** A radio that is on takes only sliders, so it is offered the presets that differ in theirs. */
export function sliderPresets() {
  const settings = [null, ...presets.map(({ name }) => name)].map((preset) =>
    JSON.stringify(slidersOf({ preset, steer: {} })),
  );
  return presets.filter((_, place) => settings.indexOf(settings[place + 1]) === place + 1);
}
