// What stays around every view: the menu and the listener's account.

import { el } from "../lib/dom.js";
import { button } from "../parts/buttons.js";
import { openMenu } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { toastError } from "../parts/toast.js";
import { showShortcuts } from "../player/shortcuts.js";
import { signOut } from "../server/account.js";
import { library } from "../server/library.js";
import { VIEWS } from "../views/index.js";
import { route } from "./router.js";
import { otherThemes } from "./theme.js";

export const brand = () =>
  el("div.brand", {}, el("img", { src: "static/icon.svg", alt: "" }), "tunehelm");

export function sidebar(me, main) {
  const links = VIEWS.filter(({ symbol }) => symbol).map(link);
  const nav = el("nav", { "aria-label": "Views" }, links);
  library.watch(({ ready }) => (nav.inert = !ready));
  const skip = button("Skip to the content", () => main.focus(), { style: "primary.skip-link" });
  return el("header.sidebar", {}, skip, brand(), nav, account(me));
}

function link(view) {
  const element = el("a", { href: `#/${view.path}` }, icon(view.symbol), view.title);
  route.watch((at) => (element.ariaCurrent = at.view === view ? "page" : null));
  return element;
}

function account({ listener, role }) {
  const name = role === "owner" ? "Owner" : listener;
  const onclick = () =>
    openMenu(element, `Signed in as ${name}`, [
      ...otherThemes(),
      { symbol: "keyboard", label: "Keyboard shortcuts", run: showShortcuts },
      { symbol: "leave", label: "Sign out", run: () => signOut().catch(toastError) },
    ]);
  const element = el(
    "button.account",
    { type: "button", "aria-label": `${name}: theme, shortcuts and signing out`, onclick },
    el("span.initial", { "data-letter": [...name][0].toUpperCase() }),
    el("span.title", {}, name),
  );
  return element;
}
