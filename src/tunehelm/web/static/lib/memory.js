// What the browser keeps across a reload. Each listener's entries are apart, since people share
// browsers.

let owner = "";

export function rememberFor(listener) {
  owner = listener;
}

// Two servers under one host differ only in their path.
const keyOf = (name) => `tunehelm:${location.pathname}:${owner}:${name}`;

export function recall(name, otherwise = null) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name))) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // Storage is full or turned off. The page still works until it is reloaded.
  }
}
