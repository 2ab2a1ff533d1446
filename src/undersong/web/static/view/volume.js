/** The volume, which all of a browser's tabs share, so that any of them can turn the music down. */

import { recall, remember } from "../storage.js";
import { find } from "./dom.js";

/** @import { Mixer } from "../audio/mixer.js" */

export class Volume {
  #slider = find("volume", HTMLInputElement);
  #mute = find("mute", HTMLButtonElement);
  #muted = false;
  #mixer;

  /** @param {Mixer} mixer */
  constructor(mixer) {
    this.#mixer = mixer;
    this.#slider.addEventListener("input", () => this.changeBy(0));
    this.#mute.addEventListener("click", () => this.toggleMute());
    addEventListener("storage", () => this.#load());
    this.#load();
  }

  /** @param {number} percent */
  changeBy(percent) {
    this.#slider.valueAsNumber += percent;
    this.#muted = false;
    this.#save();
  }

  toggleMute() {
    this.#muted = !this.#muted;
    this.#save();
  }

  #load() {
    // The slider clamps whatever it is given.
    this.#slider.value = recall("localStorage", "volume") ?? this.#slider.defaultValue;
    this.#muted = recall("localStorage", "muted") === "true";
    this.#apply();
  }

  #save() {
    remember("localStorage", "volume", this.#slider.value);
    remember("localStorage", "muted", String(this.#muted));
    this.#apply();
  }

  #apply() {
    const percent = this.#slider.valueAsNumber;
    // Loudness grows about as the square root of amplitude, so squaring makes the steps even.
    this.#mixer.setVolume(this.#muted ? 0 : (percent / 100) ** 2);
    this.#slider.style.setProperty("--filled", `${percent}%`);
    this.#mute.setAttribute("aria-pressed", String(this.#muted));
    this.#mute.classList.toggle("on", this.#muted || percent === 0);
  }
}
