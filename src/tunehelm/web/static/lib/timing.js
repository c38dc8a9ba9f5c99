export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Returns a function that asks for the latest state of something that changes fast, such as a
 * slider. One request is out at a time, so replies cannot cross and a drag cannot flood the server.
 * `show(reply, final)` is told when a newer request will follow.
 */
export function latestOnly({ ask, show, fail }) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      try {
        const reply = await ask();
        show(reply, !wanted);
      } catch (error) {
        if (!wanted) fail(error);
      }
    }
    running = false;
  };
}

/** Returns a function that runs the tasks that it is given one after another. */
export function inTurn() {
  let last = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}
