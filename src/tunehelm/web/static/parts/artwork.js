// Generated art for a track with no cover. One album always gets the same picture.

import { svg } from "../lib/dom.js";

const disc = (ink, cx, cy, r) => svg(`circle.ink-${ink}`, { cx, cy, r });
const shape = (ink, d) => svg(`path.ink-${ink}`, { d });

// Each draws on a 100 by 100 square in three inks. `shift` runs from 0 to 1 and varies the layout.
const DESIGNS = {
  sunset: (shift) => [
    disc(3, 32 + 36 * shift, 48, 24),
    shape(2, "M0 58h100v12H0z"),
    shape(1, "M0 70h100v30H0z"),
  ],
  record: (shift) => {
    const x = 30 + 40 * shift;
    return [disc(1, x, 62, 56), disc(2, x, 62, 38), disc(3, x, 62, 20), disc(1, x, 62, 4)];
  },
  hills: (shift) => [
    disc(3, 74 - 48 * shift, 28, 12),
    shape(2, `M0 64Q25 ${30 + 25 * shift} 50 58T100 52V100H0z`),
    shape(1, `M0 74Q30 92 55 76T100 ${66 + 14 * shift}V100H0z`),
  ],
  quarters: (shift) => [
    shape(1, "M0 0h50v50H0zM50 50h50v50H50z"),
    shape(3, "M50 50V0A50 50 0 0 0 0 50z"),
    shape(2, "M50 50v50a50 50 0 0 0 50-50z"),
    shift < 0.5 ? disc(2, 75, 25, 15) : disc(3, 25, 75, 15),
  ],
  eclipse: (shift) => [
    shape(1, `M0 100V${70 - 30 * shift}L100 ${40 + 30 * shift}V100z`),
    disc(3, 42, 46, 27),
    disc(2, 58 + 8 * shift, 58, 21),
  ],
  levels: (shift) =>
    [0, 1, 2, 3].map((bar) => {
      const top = 44 + 24 * Math.sin(bar * 1.7 + shift * 6);
      return shape(1 + (bar % 3), `M${10 + 21 * bar} 100V${top}a8.5 8.5 0 0 1 17 0V100z`);
    }),
  arches: (shift) =>
    [40, 28, 16].map((r, ring) =>
      shape(ring + 1, `M${50 - r} 100V${54 + 16 * shift}a${r} ${r} 0 0 1 ${2 * r} 0V100z`),
    ),
  peaks: (shift) => [
    disc(3, 30 + 40 * shift, 36, 19),
    shape(2, `M20 100 ${62 + 12 * shift} 38 125 100z`),
    shape(1, `M-25 100 ${22 + 14 * shift} 48 80 100z`),
  ],
};

// FNV-1a, over code points.
function hash(text) {
  let value = 0x811c9dc5;
  for (const letter of text) value = Math.imul(value ^ letter.codePointAt(0), 0x01000193);
  return value >>> 0;
}

export const albumOf = (track) => `${track.artists[0]}\n${track.album ?? track.title}`;

export function artwork(track) {
  const bits = hash(`design\n${albumOf(track)}`);
  const designs = Object.values(DESIGNS);
  const [night, turn] = [bits & 0x100, hash(albumOf(track)) % 360];
  // A dark yellow is mud, so dark grounds keep to the half of the wheel from teal to red.
  const hue = night ? 200 + turn / 2 : turn;
  return svg(
    `svg.artwork.${night ? "night" : "day"}`,
    { viewBox: "0 0 100 100", "--hue": hue },
    shape(0, "M0 0h100v100H0z"),
    designs[(bits >>> 12) % designs.length]((bits >>> 24) / 255),
  );
}
