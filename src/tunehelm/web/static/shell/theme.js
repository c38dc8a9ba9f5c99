import { recall, remember } from "../lib/memory.js";

const THEMES = { system: "Follow the device", light: "Light", dark: "Dark" };

export function applyTheme(theme = recall("theme", "system")) {
  document.documentElement.dataset.theme = theme;
  remember("theme", theme);
}

/** Menu choices for the themes that are not in use. */
export function otherThemes() {
  return Object.entries(THEMES)
    .filter(([theme]) => theme !== document.documentElement.dataset.theme)
    .map(([theme, label]) => ({ symbol: "theme", label, run: () => applyTheme(theme) }));
}
