/** A value that parts of the page can watch. */
export class State {
  #value;
  #watchers = new Set();

  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set(value) {
    this.#value = value;
    for (const watcher of [...this.#watchers]) watcher(value);
  }

  update(changes) {
    this.set({ ...this.#value, ...changes });
  }

  /** Call `watcher` now and at each change, until `signal` aborts. */
  watch(watcher, signal) {
    if (signal?.aborted) return;
    this.#watchers.add(watcher);
    signal?.addEventListener("abort", () => this.#watchers.delete(watcher));
    watcher(this.#value);
  }

  /** The same, but only when the part that `pick` takes from the value has changed. */
  watchPart(pick, watcher, signal) {
    let last = Symbol("nothing yet");
    this.watch((value) => {
      if (pick(value) !== last) watcher((last = pick(value)));
    }, signal);
  }
}
