// What the library holds, the work that is under way on it, and how to add to it. Until there is a
// model, this is also the first-run screen.

import { el, fill } from "../lib/dom.js";
import { capitalised, counted } from "../lib/words.js";
import { button } from "../parts/buttons.js";
import { icon } from "../parts/icons.js";
import { command, pageHeader, section } from "../parts/layout.js";
import { noteList } from "../parts/states.js";
import { toastError } from "../parts/toast.js";
import { followLibrary, isActive, library, startJob, WHY_SILENT } from "../server/library.js";

const COUNTS = { tracks: "Tracks", playable: "Playable", plays: "Plays", playlists: "Playlists" };

const SOURCES = [
  ["track", "Your music", "A folder of audio files, with any playlists in it.", "~/Music"],
  [
    "radio",
    "Your history",
    "An export from Spotify, Last.fm or ListenBrainz.",
    "my_spotify_data.zip",
  ],
  [
    "library",
    "Your own tables",
    "Tracks, playlists or plays in CSV or Parquet.",
    "tracks.csv plays.csv",
  ],
];

export default {
  path: "library",
  title: "Library",
  symbol: "library",

  render({ me, signal }) {
    followLibrary(signal);
    const header = library.value.ready
      ? [pageHeader("Library", "What your mixes are made from"), counts(signal)]
      : [
          pageHeader(
            "Welcome to tunehelm",
            "Give it some music, and this page will open by itself.",
          ),
        ];
    const mayStart = me.role !== "listener";
    const steps = [importStep, analysisStep, trainingStep].map((step) =>
      stepRow(step, mayStart, signal),
    );
    const notes = el("div");
    library.watch((status) => fill(notes, noteList(status.tracks ? status.notes : [])), signal);
    return [...header, el("ol.steps", { "aria-label": "Progress" }, steps), notes, importGuide()];
  },
};

function counts(signal) {
  const element = el("dl.counts");
  library.watch((status) => {
    const known = Object.entries(COUNTS).filter(([field]) => status[field] != null);
    const tile = ([field, label]) =>
      el("div", {}, el("dt", {}, label), el("dd", {}, status[field].toLocaleString()));
    fill(element, known.map(tile));
  }, signal);
  return element;
}

// Each step reads the status and gives `{ title, text, share, jobs, offer }`. `share` runs from 0 to
// 1. `offer` is the label of a button that starts the first of its kinds of `jobs`.

function importStep({ tracks }) {
  const text = tracks ? `${counted(tracks, "track")} imported` : "Run one of the commands below.";
  return { title: "Import", text, share: tracks ? 1 : 0 };
}

export const analysedWords = ({ analyzed, playable }) =>
  `${analyzed.toLocaleString()} of ${counted(playable, "track")} analysed`;

function analysisStep({ tracks, playable, analyzed }) {
  const idle = tracks
    ? WHY_SILENT
    : "Hearing each file lets a mix reach tracks that you have never played.";
  return {
    title: "Analyse the sound",
    text: playable ? analysedWords({ analyzed, playable }) : idle,
    share: playable ? Math.min(1, analyzed / playable) : 0,
    jobs: ["analyze"],
    offer: analyzed < playable && "Analyse",
  };
}

function trainingStep({ tracks, ready }) {
  return {
    title: "Learn your taste",
    text: ready ? "The model is ready." : "This starts by itself once there are tracks.",
    share: ready ? 1 : 0,
    jobs: ["train", "refresh"],
    offer: tracks > 0 && (ready ? "Train again" : "Train"),
  };
}

function stepRow(read, mayStart, signal) {
  const { title, jobs = [] } = read(library.value);
  const [text, meter] = [el("p"), el("progress", { "aria-label": title })];
  const start = button("", () => startJob(jobs[0]).catch(toastError));
  const item = el(
    "li",
    {},
    el("span.mark", {}, icon("check")),
    el("div", {}, el("h2", {}, title), text, meter),
    start,
  );
  library.watch((status) => {
    const step = read(status);
    const job = status.jobs.find((job) => jobs.includes(job.kind));
    const active = job && isActive(job);
    text.textContent = active
      ? `${capitalised(job.stage || "waiting")}…`
      : (job?.error ?? step.text);
    meter.value = active ? job.done : step.share;
    item.dataset.state = active ? "active" : job?.error ? "failed" : step.share === 1 ? "done" : "";
    start.hidden = !mayStart || !step.offer;
    start.disabled = active;
    start.firstChild.textContent = step.offer;
  }, signal);
  return item;
}

function importGuide() {
  const cards = SOURCES.map(([symbol, title, text, paths]) =>
    el(
      "div.source",
      {},
      icon(symbol),
      el("h3", {}, title),
      el("p", {}, text),
      command(`tunehelm import ${paths}`),
    ),
  );
  const where = [
    "One of these is enough to begin. Run it on the server, with the same ",
    el("code", {}, "--home"),
    " if it has one.",
  ];
  return section("What to import", el("p.prose", {}, where), el("div.sources", {}, cards));
}
