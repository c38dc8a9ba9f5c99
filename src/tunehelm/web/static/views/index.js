// Every view. To add one, write a module whose default export has this shape and list it here:
//
//   path      the first part of its address, as in #/playlists/7
//   title     for the menu and the browser's tab
//   symbol    its icon in the menu; with none, it is not in the menu
//   render    ({ id, me, signal }) => its content. `id` is the rest of the address, and `signal`
//             aborts when the listener leaves.

import bans from "./bans.js";
import daily from "./daily.js";
import library from "./library.js";
import mix from "./mix.js";
import playlists from "./playlists.js";
import radio from "./radio.js";
import saved from "./saved.js";

export const VIEWS = [radio, mix, playlists, saved, bans, library, daily];
