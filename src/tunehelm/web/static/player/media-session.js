// Media keys, headsets and the lock screen.

import { artistsOf, titleOf } from "../lib/words.js";
import { urlOf } from "../server/api.js";
import { deck, player, previous, skip } from "./player.js";

export function joinMediaSession() {
  const session = navigator.mediaSession;
  if (!session) return;
  const actions = {
    play: () => deck.play(),
    pause: () => deck.pause(),
    nexttrack: skip,
    previoustrack: previous,
    seekto: ({ seekTime }) => deck.seek(seekTime),
  };
  for (const [action, handler] of Object.entries(actions))
    session.setActionHandler(action, handler);
  player.watchPart(
    ({ play }) => play?.key,
    () => (session.metadata = metadataOf(player.value.programme?.current)),
  );
}

function metadataOf(track) {
  if (!track) return null;
  return new MediaMetadata({
    title: titleOf(track),
    artist: artistsOf(track),
    album: track.album ?? "",
    artwork: [{ src: urlOf("cover", { id: track.id }) }],
  });
}
