// The one audio element, and how much of its track has been heard.

import { State } from "../lib/state.js";
import { urlOf } from "../server/api.js";

export class Deck extends EventTarget {
  /** `position` and `duration` are in seconds. */
  status = new State({ playing: false, position: 0, duration: 0, volume: 1, muted: false });

  #audio = document.querySelector("audio");
  #track = null;
  #wanted = false;
  #decoded = false;
  #heardEarlier = 0;

  /**
   * Fires "sound" when a track begins to be heard, "finish" at its end, "unplayable" for a bad
   * file, and "lost" if the connection drops.
   */
  constructor() {
    super();
    for (const type of ["play", "pause", "timeupdate", "durationchange", "volumechange"]) {
      this.#audio.addEventListener(type, () => this.#report());
    }
    this.#audio.addEventListener("ended", () => this.dispatchEvent(new Event("finish")));
    this.#audio.addEventListener("error", () => this.#recover());
    this.#audio.addEventListener("playing", () => this.dispatchEvent(new Event("sound")));
  }

  /** Seconds that really played: what a seek jumped over is not counted. */
  get heard() {
    const { played } = this.#audio;
    let seconds = this.#heardEarlier;
    for (let span = 0; span < played.length; span++) {
      seconds += played.end(span) - played.start(span);
    }
    return seconds;
  }

  /** Call within a click. Safari lets an element play later only if a gesture has touched it. */
  unlock() {
    if (!this.#track) this.#audio.load();
  }

  load(track, { position = 0, heard = 0, play = true } = {}) {
    this.#track = track;
    this.#decoded = false;
    this.#wanted = play;
    this.#open(position, heard);
  }

  eject() {
    this.#track = null;
    this.#audio.removeAttribute("src");
    this.#audio.load();
    this.#report();
  }

  play() {
    this.#wanted = true;
    if (this.#audio.error) this.#open(this.#audio.currentTime, this.heard);
    // A refusal leaves it paused, as the page then shows. A bad file also fires "error".
    else this.#audio.play().catch(() => this.#report());
  }

  pause() {
    this.#wanted = false;
    this.#audio.pause();
  }

  seek(seconds) {
    if (!this.#track) return;
    this.#audio.currentTime = Math.max(0, seconds);
    this.#report();
  }

  setVolume({ volume = this.#audio.volume, muted = false }) {
    Object.assign(this.#audio, { volume, muted });
  }

  toggleMute() {
    this.#audio.muted = !this.#audio.muted;
  }

  #open(position, heard) {
    this.#heardEarlier = heard;
    const format = this.#decoded && { format: "flac" };
    this.#audio.src = urlOf("audio", { id: this.#track.id, ...format });
    this.#audio.currentTime = position;
    if (this.#wanted) this.play();
    this.#report();
  }

  #recover() {
    const lost = this.#audio.error.code === MediaError.MEDIA_ERR_NETWORK;
    if (lost || this.#decoded) {
      this.#report();
      if (this.#wanted) this.dispatchEvent(new Event(lost ? "lost" : "unplayable"));
    } else {
      // The server decodes formats that this browser cannot.
      this.#decoded = true;
      this.#open(this.#audio.currentTime, this.heard);
    }
  }

  #report() {
    const { paused, error, currentTime, duration, volume, muted } = this.#audio;
    this.status.set({
      playing: !paused && !error,
      position: currentTime,
      duration: Number.isFinite(duration) ? duration : (this.#track?.duration_ms ?? 0) / 1000,
      volume,
      muted,
    });
  }
}
