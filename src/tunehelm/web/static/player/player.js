// The player: joins the deck to a programme, and tells the server what became of each track.

import { recall, remember } from "../lib/memory.js";
import { randomKey } from "../lib/random.js";
import { State } from "../lib/state.js";
import { inTurn } from "../lib/timing.js";
import { titleOf } from "../lib/words.js";
import { NEUTRAL } from "../mixing/steering.js";
import { toast, toastError } from "../parts/toast.js";
import { onBanChange } from "../server/bans.js";
import { canPlay, WHY_SILENT } from "../server/library.js";
import { Deck } from "./deck.js";
import { kindOf, list, radio } from "./programmes.js";

const MOST_UNPLAYABLE_IN_A_ROW = 5;
const EARLIER_KEPT = 3;
const RESTART_AFTER_SECONDS = 3;

export const deck = new Deck();

/**
 * programme: see programmes.js; null when nothing is on.
 * play: this playing of the current track, `{ key, liked }`.
 * earlier: `{ track, outcome }` for the last few tracks, newest first.
 * change: `{ cause, fresh }`, what last altered the queue and the ids that it brought in.
 */
export const player = new State({ programme: null, play: null, earlier: [], change: null });

// Each command sees the result of the one before, so two quick skips skip two tracks.
const takeTurn = inTurn();
const command = (task) => takeTurn(task).catch(toastError);
const whileOn = (task) => command(() => player.value.programme && task(player.value.programme));

let unplayableInARow = 0;

export function startRadio({ name = "Your radio", seeds = [], steering = NEUTRAL } = {}) {
  return begin(() => radio.start({ name, seeds, steering }));
}

/** Play `tracks` in order, from `first` or else from the top. */
export const playList = (name, tracks, first) => begin(() => list.start({ name, tracks, first }));

export function togglePlay() {
  if (!player.value.programme) startRadio();
  else if (deck.status.value.playing) deck.pause();
  else deck.play();
}

export const skip = () => whileOn((programme) => moveOn(programme, "skip"));

export const dislike = () => whileOn((programme) => moveOn(programme, "dislike"));

export const like = () =>
  whileOn(async (programme) => {
    if (player.value.play.liked) return;
    const next = await kindOf(programme).like(programme, playSoFar());
    player.update({ ...replanned(next, "like"), play: { ...player.value.play, liked: true } });
  });

export const previous = () =>
  whileOn((programme) => {
    const before = kindOf(programme).back(programme);
    const justBegun = deck.status.value.position < RESTART_AFTER_SECONDS;
    if (justBegun && before.current !== programme.current) cue({ programme: before });
    else deck.seek(0);
  });

export const steerRadio = (steering) =>
  whileOn(async (programme) => {
    if (programme.kind !== "radio") return;
    player.update(replanned(await radio.steer(programme, steering), "steer"));
  });

/** Take up what was on before a reload, paused where it was, and start listening to the deck. */
export async function switchOn() {
  deck.setVolume(recall("volume", {}));
  await resume(recall("session"));
  deck.addEventListener("sound", () => (unplayableInARow = 0));
  deck.addEventListener("finish", () => unlessMovedOn((programme) => moveOn(programme, "finish")));
  deck.addEventListener("unplayable", () => unlessMovedOn(passOver));
  deck.addEventListener("lost", () => toast("The connection was lost. Press play to go on."));
  onBanChange((change) => whileOn((programme) => applyBans(programme, change)));
  player.watch(keep);
  deck.status.watchPart(({ playing }) => playing, keep);
  // A phone may discard a hidden page with no further event.
  document.addEventListener("visibilitychange", keep);
  addEventListener("pagehide", keep);
}

function begin(makeProgramme) {
  deck.unlock();
  return command(async () => {
    if (!canPlay()) throw new Error(WHY_SILENT);
    const programme = await makeProgramme();
    if (!programme.current) throw new Error(programme.notes[0] ?? "None of these tracks can play.");
    unplayableInARow = 0;
    cue({ programme, earlier: [], change: null });
  });
}

function cue(changes, options) {
  const track = changes.programme.current;
  if (track) {
    deck.load(track, options);
    const play = { key: randomKey(), liked: false };
    player.update({ play, ...changes });
  } else {
    deck.eject();
    player.update({ programme: null, play: null, earlier: [], change: null });
    toast(changes.programme.notes[0] ?? `That was the end of ${changes.programme.name}.`);
  }
}

/** With no `outcome`, the track is left with no verdict. */
async function moveOn(programme, outcome) {
  const next = await kindOf(programme).advance(programme, outcome, playSoFar());
  const { earlier, play } = player.value;
  const verdict = play.liked && outcome !== "dislike" ? "like" : outcome;
  const last = { track: programme.current, outcome: verdict ?? "ban" };
  cue({ ...replanned(next, outcome), earlier: [last, ...earlier].slice(0, EARLIER_KEPT) });
}

function replanned(programme, cause) {
  const { current, queue } = player.value.programme;
  const planned = new Set(queue.map(({ id }) => id));
  const fresh = programme.queue.map(({ id }) => id).filter((id) => !planned.has(id));
  // Moving on adds one track in any case. That is no change of plan.
  const expected = programme.current?.id === current.id ? 0 : 1;
  return { programme, change: fresh.length > expected ? { cause, fresh } : null };
}

function unlessMovedOn(task) {
  const { key } = player.value.play;
  whileOn((programme) => player.value.play.key === key && task(programme));
}

async function passOver(programme) {
  if (++unplayableInARow > MOST_UNPLAYABLE_IN_A_ROW) {
    unplayableInARow = 0;
    throw new Error("Several files in a row would not play. Is the music folder connected?");
  }
  toast(`Passed over “${titleOf(programme.current)}”, which would not play.`);
  await moveOn(programme, "unplayable");
}

async function applyBans(programme, { isBanned }) {
  player.update(replanned(await kindOf(programme).refresh(programme, isBanned), "ban"));
  if (isBanned(programme.current)) await moveOn(player.value.programme, null);
}

const playSoFar = () => ({ ...player.value.play, heardMs: Math.round(deck.heard * 1000) });

function keep() {
  const { position, volume, muted } = deck.status.value;
  remember("volume", { volume, muted });
  remember("session", player.value.programme && { ...player.value, position, heard: deck.heard });
}

async function resume(session) {
  if (!session) return;
  const { programme: kept, play, earlier, position, heard } = session;
  let programme = kept;
  try {
    programme = await kindOf(kept).refresh(kept);
  } catch (error) {
    if (!error.mayPass) return; // The server has let that radio go.
  }
  // Another tab or device may have moved the radio on.
  const same = programme.current?.id === kept.current.id;
  cue(
    { programme, earlier, ...(same && { play }) },
    { play: false, ...(same && { position, heard }) },
  );
}
