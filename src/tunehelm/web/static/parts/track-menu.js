// What can be done with any track, wherever it is shown.

import { titleOf } from "../lib/words.js";
import { startRadio } from "../player/player.js";
import { addBan, liftBan } from "../server/bans.js";
import { canPlay } from "../server/library.js";
import { startMixFrom } from "../mixing/draft.js";
import { openMenu } from "./dialogs.js";
import { trackSeed } from "./search.js";
import { toast, toastError } from "./toast.js";

const MOST_ARTISTS = 3;

export function openTrackMenu(anchor, track, ownChoices = []) {
  const seed = trackSeed(track);
  openMenu(anchor, titleOf(track), [
    canPlay() && { symbol: "radio", label: "Start a radio from this", run: () => tuneTo(seed) },
    { symbol: "mix", label: "Make a mix from this", run: () => startMixFrom(seed) },
    ...ownChoices.map((choice) =>
      choice.pressed ? { ...choice, label: choice.undoLabel } : choice,
    ),
    { symbol: "ban", label: "Ban this track", run: () => ban("track", track.id) },
    ...track.artists.slice(0, MOST_ARTISTS).map((artist) => ({
      symbol: "ban",
      label: `Ban ${artist}`,
      run: () => ban("artist", artist),
    })),
  ]);
}

export function tuneTo({ seed, name }) {
  location.hash = "#/";
  startRadio({ name: `${name} radio`, seeds: [seed] });
}

function ban(kind, name) {
  addBan({ kind, name }).then(
    (ban) => toast(`Banned ${ban.label}.`, () => liftBan(ban).catch(toastError)),
    toastError,
  );
}
