import { el, fill } from "./lib/dom.js";
import { rememberFor } from "./lib/memory.js";
import { restoreDraft } from "./mixing/draft.js";
import { loadPresets } from "./mixing/steering.js";
import { errorState } from "./parts/states.js";
import { playerBar } from "./player/bar.js";
import { joinMediaSession } from "./player/media-session.js";
import { deck, switchOn } from "./player/player.js";
import { listenForShortcuts } from "./player/shortcuts.js";
import { linkHasToken, whoIsHere } from "./server/account.js";
import { refused } from "./server/api.js";
import { refreshLibrary } from "./server/library.js";
import { sidebar } from "./shell/frame.js";
import { followAddress } from "./shell/router.js";
import { LINK_REFUSED, signedOut } from "./shell/signed-out.js";
import { applyTheme } from "./shell/theme.js";

const app = document.querySelector("#app");

async function start() {
  const me = await whoIsHere();
  rememberFor(me.listener);
  applyTheme();
  restoreDraft();
  await Promise.all([refreshLibrary(), loadPresets(), switchOn()]);
  const main = el("main.view", { tabindex: -1 });
  fill(app, sidebar(me, main), main, playerBar());
  followAddress(main, me);
  joinMediaSession();
  listenForShortcuts();
}

// A link that is opened in a tab which already shows the page changes only the fragment.
addEventListener("hashchange", (event) => {
  if (!linkHasToken()) return;
  event.stopImmediatePropagation();
  location.reload();
});

const cameByLink = linkHasToken();
refused.watchPart(Boolean, (isRefused) => {
  if (!isRefused) return;
  deck.pause();
  fill(app, signedOut(cameByLink ? LINK_REFUSED : ""));
});

start().catch((error) => {
  if (!refused.value)
    fill(
      app,
      el(
        "main.gate",
        {},
        errorState(error, () => location.reload()),
      ),
    );
});
