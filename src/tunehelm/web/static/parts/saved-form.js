// The sheet that schedules a mix, or edits a scheduled one.

import { el, fill } from "../lib/dom.js";
import { steeringPanel } from "../mixing/sliders.js";
import { presets } from "../mixing/steering.js";
import { call, get } from "../server/api.js";
import { iconButton } from "./buttons.js";
import { openSheet } from "./dialogs.js";
import { searchBox } from "./search.js";
import { toast, toastError } from "./toast.js";

const SCHEDULES = [
  "daily 05:00",
  "weekdays 06:30",
  "weekends 08:00",
  "mon 05:00",
  "every 6 hours",
  "never",
];
const FOLDER = "";

export const mayEdit = (plan, me) => !plan.folder || me.role === "owner";

/** From the mix that the listener is making. Its random seed is dropped, so each turn differs. */
export function scheduleMix(name, { seeds, steering, length, removed }) {
  const request = {
    seeds: seeds.map(({ seed }) => seed),
    length,
    exclude_tracks: removed,
    ...steering,
  };
  const mix = { plan: { name, request }, seed_names: seeds.map(({ name }) => name) };
  editPlan(mix).then((saved) => saved && (location.hash = "#/saved"), toastError);
}

/** A mix with no `id` is new. Resolves to whether it was saved. */
export async function editPlan({ id, plan, seed_names = [] }) {
  const [{ players }, me] = await Promise.all([get("saved"), get("me")]);
  if (!players.length && me.role !== "owner")
    throw new Error("No player is connected for you. The server's owner can connect one.");
  const request = { ...plan.request };
  const fault = el("p.fault", { role: "alert" });
  const submit = el("button.button.primary", {}, "Save");

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    const body = planOf({ ...plan, request }, Object.fromEntries(new FormData(form)));
    try {
      await call(id ? "PUT" : "POST", id ? `saved/${id}` : "saved", { body });
      toast(`Saved “${body.name}”.`);
      dialog.close("saved");
    } catch (error) {
      fill(fault, error.message);
      submit.disabled = false;
    }
  }

  const length = { type: "number", min: 1, max: plan.daily ? 500 : 1000 };
  const form = el(
    "form.plan",
    { onsubmit },
    field("Name", { name: "name", value: plan.name, maxlength: 90, required: true }),
    field("When, by the server's clock", {
      name: "schedule",
      value: plan.schedule ?? SCHEDULES[0],
      list: "schedules",
      required: true,
    }),
    el(
      "datalist",
      { id: "schedules" },
      SCHEDULES.map((value) => el("option", { value })),
    ),
    destination(plan, players, me),
    !request.minutes &&
      field("Tracks", { name: "length", value: request.length ?? 20, required: true, ...length }),
    !plan.daily && content(request, seed_names),
    fault,
    submit,
  );
  const dialog = openSheet(id ? "Edit the schedule" : "Schedule", form);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "saved")),
  );
}

function planOf(plan, { name, schedule, to, folder, length }) {
  const request = { ...plan.request, ...(length && { length: Number(length) }) };
  const place =
    to === FOLDER
      ? { to: null, folder: folder.trim() }
      : { to, folder: null, relative: false, path_prefix: null };
  return { ...plan, name, schedule, request, ...place };
}

const field = (label, attributes) => el("label", {}, label, el("input.field", attributes));

function destination(plan, players, me) {
  // A player that has been disconnected stays on offer, so that nothing moves unasked.
  const choices = [...new Set([...players, plan.to].filter(Boolean))].map((name) => [name, name]);
  if (me.role === "owner") choices.push([FOLDER, "A folder on the server"]);
  const chosen = plan.folder ? FOLDER : plan.to;
  const options = choices.map(([value, label]) =>
    el("option", { value, selected: value === chosen }, label),
  );
  const select = el("select.field", { name: "to", onchange: show }, options);
  const folder = field("Folder", {
    name: "folder",
    value: plan.folder,
    placeholder: "/srv/music/Playlists",
    required: true,
  });
  function show() {
    folder.hidden = folder.control.disabled = select.value !== FOLDER;
  }
  show();
  return [el("label", {}, "Send to", select), folder];
}

/** Seeds and sliders, which change `request` in place. */
function content(request, names) {
  let seeds = (request.seeds ?? []).map((seed, place) => ({ seed, name: names[place] }));
  const list = el("ul.seeds", { "aria-label": "Seeds" });
  function set(changed) {
    seeds = changed;
    request.seeds = seeds.map(({ seed }) => seed);
    fill(list, seeds.map(chip));
  }
  const without = ({ seed }) => seeds.filter((other) => other.seed !== seed);
  function chip(seed) {
    const cross = iconButton("close", `Remove the seed ${seed.name}`, () => set(without(seed)));
    return el("li.seed", {}, el("span.title", {}, seed.name), cross);
  }
  set(seeds);
  const steering = { preset: request.preset ?? null, steer: request.steer ?? {} };
  return el(
    "details",
    {},
    el("summary", {}, "Seeds and sliders"),
    searchBox(
      "Add a song, artist or genre",
      (seed) => set([...without(seed), seed]),
      "seed-matches",
    ),
    list,
    steeringPanel(presets, steering, (changed) => Object.assign(request, changed)),
  );
}
