// Mixes that the server makes again on a schedule, into a player or a folder.

import { el } from "../lib/dom.js";
import { pause } from "../lib/timing.js";
import { capitalised, counted, dotted } from "../lib/words.js";
import { button, iconButton } from "../parts/buttons.js";
import { cover } from "../parts/cover.js";
import { openMenu } from "../parts/dialogs.js";
import { command, pageHeader } from "../parts/layout.js";
import { editPlan, mayEdit } from "../parts/saved-form.js";
import { emptyState, loaded, noteList, skeleton } from "../parts/states.js";
import { toast, toastError } from "../parts/toast.js";
import { call, get, post } from "../server/api.js";

const POLL_MS = 1000;
const DAILY_MIXES = { name: "Daily mix", daily: true };
const MOMENT = {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
};

export default {
  path: "saved",
  title: "Schedules",
  symbol: "clock",

  render({ me, signal }) {
    const list = loaded(skeleton("rows", 3), (reload) => savedList(me, reload, signal));
    const addDaily = () => editPlan({ plan: DAILY_MIXES }).then(list.reload, toastError);
    return [
      pageHeader(
        "Schedules",
        "Mixes that are made afresh, in your own player",
        el("a.button.primary", { href: "#/mix" }, "Start from a mix"),
        button("Add daily mixes", addDaily, { symbol: "plus" }),
      ),
      list,
    ];
  },
};

async function savedList(me, reload, signal) {
  const { saved, players } = await get("saved");
  if (!saved.length) return nothingYet(players.length || me.role === "owner");
  const rows = saved.map((mix) => row(mix, me, reload));
  const list = el("ul.saved", { "aria-label": "Scheduled mixes" }, rows);
  if (saved.some(({ is_due }) => is_due)) whenChanged(saved, list, signal).then(reload, () => {});
  return list;
}

/** Rejects once the list is no longer shown. Drawing it again at each poll would take the focus. */
async function whenChanged(shown, list, signal) {
  do {
    await pause(POLL_MS);
    if (!list.isConnected) throw new Error("The list has gone.");
  } while (JSON.stringify((await get("saved", null, signal)).saved) === JSON.stringify(shown));
}

function nothingYet(hasSomewhere) {
  const [text, ...more] = hasSomewhere
    ? ["Make a mix and choose Schedule, or add your daily mixes."]
    : ["Ask the server's owner to connect your player:", command("tunehelm connect")];
  return emptyState("clock", "Nothing is scheduled", text, ...more);
}

function row(mix, me, reload) {
  const { id, plan } = mix;
  const act = (work) => () => work().then(reload, toastError);
  async function remove() {
    await call("DELETE", `saved/${id}`);
    toast(
      `Removed “${plan.name}”. Its playlist stays.`,
      mayEdit(plan, me) && act(() => post("saved", plan)),
    );
  }
  const more = iconButton("more", `Actions for ${plan.name}`, () =>
    openMenu(more, plan.name, [
      { symbol: "shuffle", label: "Refresh now", run: act(() => post(`saved/${id}/refresh`)) },
      mayEdit(plan, me) && { symbol: "edit", label: "Edit", run: act(() => editPlan(mix)) },
      { symbol: "trash", label: "Remove", run: act(remove) },
    ]),
  );
  return el(
    "li",
    {},
    cover({ title: plan.name, artists: [] }),
    el(
      "div.words",
      {},
      el("span.title", {}, plan.name),
      el(
        "span.about",
        {},
        dotted(contentOf(mix), scheduleOf(plan), `To ${plan.to ?? plan.folder}`),
      ),
      resultOf(mix),
      noteList(mix.error ? [] : mix.notes.slice(0, 3)),
    ),
    more,
  );
}

function contentOf({ plan, seed_names }) {
  if (plan.daily) return "Daily mixes";
  const from = seed_names.length ? seed_names.slice(0, 3).join(", ") : "your listening";
  return dotted(`From ${from}`, plan.request.preset && capitalised(plan.request.preset));
}

function scheduleOf({ schedule }) {
  if (schedule === "never") return "Only when asked";
  return capitalised(schedule.replace(/,(\w)/g, (_, first) => `, ${first.toUpperCase()}`));
}

function resultOf({ is_due, due_at, refreshed_at, tracks, error }) {
  const when = (time) => new Date(time).toLocaleString([], MOMENT);
  const last = refreshed_at && `${counted(tracks, "track")} on ${when(refreshed_at)}`;
  const [state, words] = is_due
    ? ["busy", "Refreshing…"]
    : error
      ? ["failed", `Not refreshed. ${error}`]
      : ["done", dotted(last, due_at && `next on ${when(due_at)}`)];
  return el("span.outcome", { "data-state": state }, words);
}
