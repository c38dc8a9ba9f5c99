// `crypto.randomUUID` is missing over plain HTTP, and `getRandomValues` is not.

const words = (count) => [...crypto.getRandomValues(new Uint32Array(count))];

export const randomKey = () =>
  words(4)
    .map((word) => word.toString(16).padStart(8, "0"))
    .join("");

export const randomSeed = () => words(1)[0] >>> 1;
