// Shows the view that the address names. Addresses are fragments, so any sub-path works.

import { fill } from "../lib/dom.js";
import { State } from "../lib/state.js";
import { library } from "../server/library.js";
import { VIEWS } from "../views/index.js";
import firstRun from "../views/library.js";

export const route = new State({});

export function followAddress(main, me) {
  let shown;

  function show() {
    const [, path, id] = location.hash.split("/");
    const named = VIEWS.find((view) => view.path === path) ?? VIEWS[0];
    const view = library.value.ready ? named : firstRun;
    shown?.abort();
    shown = new AbortController();
    fill(main, view.render({ id, me, signal: shown.signal }));
    document.title = `${view.title} · tunehelm`;
    route.set({ view });
  }

  library.watchPart(({ ready }) => ready, show);
  addEventListener("hashchange", () => {
    show();
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  });
}
