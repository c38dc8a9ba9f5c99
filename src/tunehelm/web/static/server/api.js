// Calls to the HTTP API. Every URL is relative, since the page may be served under a sub-path.

import { State } from "../lib/state.js";
import { pause } from "../lib/timing.js";

const RETRY_AFTER_MS = [250, 1000, 3000, 8000];
const UNREACHABLE = 0;

/** Turns true when the server stops accepting this browser's token. */
export const refused = new State(false);

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  get mayPass() {
    return this.status === UNREACHABLE || this.status === 429 || this.status >= 500;
  }
}

export const urlOf = (path, query) => `v1/${path}${query ? `?${new URLSearchParams(query)}` : ""}`;

export async function request(method, path, { query, body, headers, signal } = {}) {
  const response = await fetch(urlOf(path, query), {
    method,
    signal,
    headers: { ...(body && { "Content-Type": "application/json" }), ...headers },
    body: body && JSON.stringify(body),
  }).catch((error) => {
    throw signal?.aborted ? error : new ApiError("The server cannot be reached.", UNREACHABLE);
  });
  if (response.ok) return response;
  if (response.status === 401) refused.set(true);
  // A proxy's error page is not JSON.
  const { detail } = await response.json().catch(() => ({}));
  throw new ApiError(
    detail ?? `The server answered with error ${response.status}.`,
    response.status,
  );
}

export async function call(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json();
}

export const get = (path, query, signal) => call("GET", path, { query, signal });

export const post = (path, body, query) => call("POST", path, { body, query });

/** Post until it gets through. Only for a call that the server counts once however often it comes. */
export async function deliver(path, body, query) {
  for (const wait of RETRY_AFTER_MS) {
    try {
      return await post(path, body, query);
    } catch (error) {
      if (!error.mayPass) throw error;
      await pause(wait);
    }
  }
  return post(path, body, query);
}
