import { State } from "../lib/state.js";
import { call, post } from "./api.js";

/**
 * Whatever holds tracks watches this. `isBanned(track)` says which the latest change ruled out,
 * and `lifted` is true if that change was the end of a ban.
 */
export const banChange = new State(null);

export async function addBan({ kind, name }) {
  const ban = await post("bans", { kind, name });
  const isBanned = (track) => (kind === "track" ? track.id === name : track.artists.includes(name));
  banChange.set({ isBanned, lifted: false });
  return ban;
}

export async function liftBan({ kind, name }) {
  await call("DELETE", "bans", { query: { kind, name } });
  banChange.set({ isBanned: () => false, lifted: true });
}
