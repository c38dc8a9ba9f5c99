// How numbers and tracks are put into words.

export const titleOf = (track) => track.title || track.id;

export const artistsOf = (track) => track.artists.join(", ") || "Unknown artist";

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

export const creditsOf = (track) => dotted(artistsOf(track), track.album, track.year);

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** 187 is "3:07", and 3723 is "1:02:03". */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const parts = hours ? [hours, minutes, whole % 60] : [minutes, whole % 60];
  return parts.map((part, place) => String(part).padStart(place ? 2 : 1, "0")).join(":");
}

/** Such as "20 tracks · 1 h 12 min". The time is left out unless every track has one. */
export function extentOf(tracks) {
  const size = counted(tracks.length, "track");
  if (!tracks.length || !tracks.every((track) => track.duration_ms)) return size;
  const minutes = Math.ceil(tracks.reduce((sum, track) => sum + track.duration_ms, 0) / 60_000);
  const hours = minutes >= 60 ? `${Math.floor(minutes / 60)} h ` : "";
  return `${size} · ${hours}${minutes % 60} min`;
}
