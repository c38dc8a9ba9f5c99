// Signing in. The token is traded for a cookie that scripts cannot read, and is not kept.

import { call, get, post } from "./api.js";

const TOKEN_IN_LINK = /#token=([^&\s]+)/;

export const linkHasToken = () => TOKEN_IN_LINK.test(location.hash);

/** `given` is a sign-in link or a bare token. */
export async function signIn(given) {
  const token = given.match(TOKEN_IN_LINK)?.[1] ?? given.trim();
  // A header cannot carry most of what might be pasted by mistake.
  const headers = { Authorization: `Bearer ${encodeURIComponent(token)}` };
  return call("POST", "signin", { headers });
}

/** The signed-in listener and their role. Rejects with status 401 if there is none. */
export function whoIsHere() {
  if (!linkHasToken()) return get("me");
  const link = location.hash;
  history.replaceState(null, "", location.pathname);
  return signIn(link);
}

export async function signOut() {
  await post("signout");
  location.reload();
}
