// Saving a list of tracks on the server, and downloading it.

import { el } from "../lib/dom.js";
import { post, request } from "../server/api.js";
import { askText, openMenu } from "./dialogs.js";
import { toast, toastError } from "./toast.js";

const FORMATS = {
  m3u8: "M3U8, for most players",
  xspf: "XSPF, for VLC",
  jspf: "JSPF, for ListenBrainz",
  csv: "CSV, for a spreadsheet",
  json: "JSON",
};
const LINK_LIFE_MS = 60_000;

export const idsOf = (tracks) => tracks.map(({ id }) => id);

export const askName = (title, value, confirm) =>
  askText({ title, label: "Name", value, confirm, maxlength: 200 });

export async function saveAsPlaylist(suggestedName, tracks) {
  const name = await askName("Save as a playlist", suggestedName, "Save");
  if (!name) return;
  await post("playlists", { name, tracks: idsOf(tracks) }).then(
    () => toast(`Saved “${name}” to your playlists.`),
    toastError,
  );
}

export function offerDownload(anchor, name, tracks) {
  // An M3U8 lists files, so tracks that have none cannot make one.
  const hasFiles = tracks.some(({ playable, path }) => playable || path);
  const formats = Object.entries(FORMATS).filter(([format]) => hasFiles || format !== "m3u8");
  const choices = formats.map(([format, label]) => ({
    symbol: "download",
    label,
    run: () => download(name, tracks, format).catch(toastError),
  }));
  openMenu(anchor, "Download as", choices);
}

async function download(name, tracks, format) {
  const response = await request("POST", "export", {
    body: { name, tracks: idsOf(tracks), format },
  });
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}
