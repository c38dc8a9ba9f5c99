import { State } from "../lib/state.js";
import { call, post } from "./api.js";

const banChange = new State(null);

/**
 * For whatever holds tracks. `listener` gets `isBanned(track)`, which says what the change has ruled
 * out, and `lifted`, which is true if it was the end of a ban.
 */
export function onBanChange(listener, signal) {
  const past = banChange.value;
  banChange.watch((change) => change !== past && listener(change), signal);
}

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
