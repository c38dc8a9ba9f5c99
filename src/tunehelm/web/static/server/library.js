// The library's counts and background jobs, kept fresh while they are changing.

import { State } from "../lib/state.js";
import { pause } from "../lib/timing.js";
import { get, post } from "./api.js";

const POLL_MS = 1500;

export const library = new State(null);

export const isActive = (job) => job.state === "waiting" || job.state === "running";

export const canPlay = () => library.value.playable > 0;

export const WHY_SILENT =
  "None of these tracks has an audio file on the server, so nothing can play here. " +
  "You can still make a mix and download it for another player.";

export async function refreshLibrary() {
  library.set(await get("status"));
}

export async function startJob(kind) {
  await post("jobs", { kind });
  await refreshLibrary();
}

/** Poll until `signal` aborts. A failed poll is left to the next one. */
export async function followLibrary(signal) {
  while (!signal.aborted) {
    if (!document.hidden) await refreshLibrary().catch(() => {});
    await pause(POLL_MS);
  }
}
