// Saved playlists: all of them at #/playlists, and one at #/playlists/ID.

import { el } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { button } from "../parts/buttons.js";
import { collection } from "../parts/collection.js";
import { cover } from "../parts/cover.js";
import { askName, idsOf } from "../parts/keeping.js";
import { card, pageHeader } from "../parts/layout.js";
import { emptyState, loaded, skeleton } from "../parts/states.js";
import { toast, toastError } from "../parts/toast.js";
import { call, get, post } from "../server/api.js";

export default {
  path: "playlists",
  title: "Playlists",
  symbol: "playlist",

  render({ id, signal }) {
    if (id) return loaded(skeleton("page", 8), (reload) => playlist(id, reload, signal));
    return [
      pageHeader("Playlists", "The mixes that you have saved"),
      loaded(skeleton("cards", 4), shelf),
    ];
  },
};

async function shelf() {
  const { playlists } = await get("playlists");
  if (playlists.length) return el("div.cards", {}, playlists.map(playlistCard));
  const link = el("a.button.primary", { href: "#/mix" }, "Make a mix");
  return emptyState("playlist", "No playlists yet", "Save a mix and it will be kept here.", link);
}

function playlistCard({ id, name, length }) {
  const picture = cover({ title: name, artists: [] });
  return card(`#/playlists/${id}`, picture, name, counted(length, "track"));
}

async function playlist(id, reload, signal) {
  const path = `playlists/${encodeURIComponent(id)}`;
  const { name, tracks } = await get(path);
  const body = { name, tracks: idsOf(tracks) };

  async function rename() {
    const name = await askName("Rename", body.name, "Rename");
    if (name) await call("PUT", path, { body: { ...body, name } }).then(reload, toastError);
  }

  async function restore() {
    location.hash = `#/playlists/${(await post("playlists", body)).id}`;
  }

  async function discard() {
    await call("DELETE", path);
    location.replace("#/playlists");
    toast(`Deleted “${name}”.`, () => restore().catch(toastError));
  }

  const actions = [
    button("Rename", rename, { symbol: "edit", style: "quiet" }),
    button("Delete", () => discard().catch(toastError), { symbol: "trash", style: "quiet" }),
  ];
  return collection({ kind: "Playlist", name, tracks, actions, signal });
}
