import { svg } from "../lib/dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const THUMB =
  "M7.5 11 11.5 3.5c1.7 0 2.8 1.3 2.4 3L13.2 9.5h5c1.4 0 2.3 1.2 2 2.5l-1.4 6.4c-.2 1-1 1.6-2 1.6H7.5zM7.5 11H4v9h3.5";
const SPEAKER = "M4 9.5v5h3.5L12 19V5L7.5 9.5z";

// Strokes on a 24 by 24 grid. The stylesheet fills the transport icons.
const PATHS = {
  artist: "M12 4a4 4 0 1 0 .01 0zM4.5 20.5c.8-3.6 3.6-5.5 7.5-5.5s6.7 1.9 7.5 5.5",
  ban: `${RING}M5.7 5.7l12.6 12.6`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  dislike: THUMB,
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  edit: "M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5",
  folder: "M3.5 6h6l2 2.5h9V19h-17z",
  genre: "M4 4h7.5l8.5 8.5-7.5 7.5L4 11.5zM8.5 8.5h.1",
  info: `${RING}M12 11v5.5M12 7.6v.1`,
  keyboard: "M3 6.5h18v11H3zM7 10.5h.1M10.3 10.5h.1M13.6 10.5h.1M17 10.5h.1M8.5 14h7",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9.5",
  library: "M5 4v16M10 4v16M14.5 5l5 14.5",
  like: THUMB,
  mix: "M4 7h8M17 7h3M4 17h3M12 17h8M14.5 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM9.5 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  more: "M5.5 11.3a.7 .7 0 1 0 .01 0zM12 11.3a.7 .7 0 1 0 .01 0zM18.5 11.3a.7 .7 0 1 0 .01 0z",
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  next: "M6 6v12l9-6zM18 6v12",
  pause: "M7.5 5.5h2v13h-2zM14.5 5.5h2v13h-2z",
  pin: "M9.5 4h5l.5 6 3 4H6l3-4zM12 14v7M8 4h8",
  play: "M8 5.5v13L18.5 12z",
  playlist: "M4 6h13M4 11h9M4 16h5M18 17.5V10l3 1M15.5 15a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  plus: "M12 5v14M5 12h14",
  previous: "M18 6v12l-9-6zM6 6v12",
  radio:
    "M12 10.5a1.5 1.5 0 1 0 .01 0zM8.2 8.2a5.4 5.4 0 0 0 0 7.6M15.8 8.2a5.4 5.4 0 0 1 0 7.6M5.3 5.3a9.5 9.5 0 0 0 0 13.4M18.7 5.3a9.5 9.5 0 0 1 0 13.4",
  search: "M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5 20 20",
  shuffle: "M19.5 10A7.7 7.7 0 0 0 5.5 8M4.5 14a7.7 7.7 0 0 0 14 2M5 4v4.3h4.3M19 20v-4.3h-4.3",
  theme: `${RING}M12 3v18M12 8l4.5-3.5M12 13l7.5-6M12 18l8.8-7`,
  track: "M12 17V4l6 2.5M9 14a3 3 0 1 0 .01 0z",
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  turn: "M5 20v-5a6 6 0 0 1 6-6h8M15 4.5 19.5 9 15 13.5",
  volume: `${SPEAKER}M15.5 9a4.2 4.2 0 0 1 0 6M18 6.3a8 8 0 0 1 0 11.4`,
};

export function icon(name) {
  return svg(
    `svg.icon.icon-${name}`,
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}
