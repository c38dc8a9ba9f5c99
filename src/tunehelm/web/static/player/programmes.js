// What the player plays from: a radio, or a fixed list. A programme is plain data, so that it can
// be kept across a reload: `{ kind, name, current, queue, notes, … }`. Each kind says how it moves.
//
// `play` is one playing of the current track: `{ key, heardMs }`.

import { slidersOf } from "../mixing/steering.js";
import { call, deliver, get, post } from "../server/api.js";

const WITH_QUEUE = { upcoming: 6 };

// The key is the same for a retry and for a second press after a failure, so each counts once.
const feedback = (programme, outcome, play) => ({
  track_id: programme.current.id,
  outcome,
  ms_played: play.heardMs,
  key: `${play.key}-${outcome}`,
});

function radioFrom(programme, { id, current, queue, notes = programme.notes }) {
  return { ...programme, id, current, queue, notes };
}

async function tellRadio(programme, route, body) {
  return radioFrom(programme, await deliver(`radio/${programme.id}/${route}`, body, WITH_QUEUE));
}

export const radio = {
  async start({ name, seeds, steering }) {
    const reply = await post("radio", { seeds, ...steering }, WITH_QUEUE);
    return radioFrom({ kind: "radio", name, steering }, reply);
  },

  advance: (programme, outcome, play) =>
    outcome
      ? tellRadio(programme, "feedback", { ...feedback(programme, outcome, play), advance: true })
      : tellRadio(programme, "next", { key: play.key }),

  like: (programme, play) => tellRadio(programme, "feedback", feedback(programme, "like", play)),

  async steer(programme, steering) {
    const options = { body: { steer: slidersOf(steering) }, query: WITH_QUEUE };
    return radioFrom(
      { ...programme, steering },
      await call("PATCH", `radio/${programme.id}`, options),
    );
  },

  async refresh(programme) {
    return radioFrom(programme, await get(`radio/${programme.id}`, WITH_QUEUE));
  },

  back: (programme) => programme,
};

const listAt = (programme, place) => ({
  ...programme,
  place,
  current: programme.tracks[place] ?? null,
  queue: programme.tracks.slice(place + 1, place + 1 + WITH_QUEUE.upcoming),
});

export const list = {
  start({ name, tracks, first }) {
    const playable = tracks.filter((track) => track.playable);
    const place = Math.max(0, playable.indexOf(first));
    return listAt({ kind: "list", name, tracks: playable, notes: [] }, place);
  },

  async advance(programme, outcome, play) {
    if (outcome && outcome !== "unplayable") {
      await deliver("feedback", feedback(programme, outcome, play));
    }
    return listAt(programme, programme.place + 1);
  },

  async like(programme, play) {
    await deliver("feedback", feedback(programme, "like", play));
    return programme;
  },

  refresh(programme, isBanned) {
    const stays = (track, place) => place <= programme.place || !isBanned?.(track);
    return listAt({ ...programme, tracks: programme.tracks.filter(stays) }, programme.place);
  },

  back: (programme) => listAt(programme, Math.max(0, programme.place - 1)),
};

export const kindOf = (programme) => ({ radio, list })[programme.kind];
