import { el } from "../lib/dom.js";
import { capitalised } from "../lib/words.js";
import { button } from "../parts/buttons.js";
import { blankCover } from "../parts/cover.js";
import { pageHeader } from "../parts/layout.js";
import { emptyState, loaded, skeleton } from "../parts/states.js";
import { toast, toastError } from "../parts/toast.js";
import { get } from "../server/api.js";
import { addBan, liftBan } from "../server/bans.js";

export default {
  path: "bans",
  title: "Bans",
  symbol: "ban",

  render: () => [
    pageHeader("Bans", "What never comes up in your mixes or your radio"),
    loaded(skeleton("rows", 4), banList),
  ],
};

async function banList(reload) {
  const { bans } = await get("bans");
  if (bans.length)
    return el(
      "ul.bans",
      { "aria-label": "Bans" },
      bans.map((ban) => row(ban, reload)),
    );
  return emptyState(
    "ban",
    "Nothing is banned",
    "Open the menu of any track to ban it, or its artist.",
  );
}

function row(ban, reload) {
  async function lift() {
    await liftBan(ban);
    toast(`Lifted the ban on ${ban.label}.`, () => addBan(ban).then(reload, toastError));
    await reload();
  }
  return el(
    "li",
    {},
    blankCover(ban.kind),
    el(
      "span.words",
      {},
      el("span.title", {}, ban.label),
      el("span.artists", {}, capitalised(ban.kind)),
    ),
    button("Lift", () => lift().catch(toastError), {
      "aria-label": `Lift the ban on ${ban.label}`,
    }),
  );
}
