/** The Web Audio graph: a fader for each channel, then the timer's, then the listener's volume. */

import { clamp } from "../clamp.js";

/** @typedef {{element: HTMLAudioElement, gain: AudioParam}} Channel */

/** Long enough to make no click, and short enough to feel immediate. */
export const SHORT_FADE_S = 0.08;

/** A Bluetooth device can take a second or two to open. */
const WAKE_MS = 4000;
const DOZE_MS = 3000;

const LAST_FADE_S = 60;
/** The time left is heard of once a second. Aiming beyond the next news leaves no steps. */
const AIM_AHEAD_S = 2;

export class Mixer {
  muted = false;

  #context = new AudioContext({ latencyHint: "playback" });
  #volume = new GainNode(this.#context);
  #timer = new GainNode(this.#context);
  #timerAim = 1;
  /** @type {Set<Channel>} */
  #taken = new Set();
  /** @type {Channel[]} A context never lets go of an element, so channels are used again. */
  #spare = [];
  #dozeTimer = 0;

  constructor() {
    this.#timer.connect(this.#volume).connect(this.#context.destination);
    this.#dozeSoon();
  }

  /** @param {number} amplitude */
  setVolume(amplitude) {
    this.muted = amplitude === 0;
    this.ramp(this.#volume.gain, amplitude, this.#context.state === "running" ? SHORT_FADE_S : 0);
  }

  /**
   * Fade out over a timer's last minute, and come back when there is time again.
   * @param {number | null} left_s
   */
  followTimer(left_s) {
    const share = ((left_s ?? Infinity) - AIM_AHEAD_S) / LAST_FADE_S;
    // As with the volume, a square makes the fall even to the ear.
    const aim = clamp(share, 0, 1) ** 2;
    if (aim === this.#timerAim) return;
    this.#timerAim = aim;
    // A page that is opened in the last minute must not start loud.
    this.ramp(this.#timer.gain, aim, this.#taken.size ? AIM_AHEAD_S : 0);
  }

  /**
   * Move a gain from wherever it is. This runs on the audio clock, which no hidden tab slows.
   * @param {AudioParam} gain
   * @param {number} amplitude
   * @param {number} seconds
   */
  ramp(gain, amplitude, seconds) {
    const now = this.#context.currentTime;
    const from = seconds ? gain.value : amplitude;
    gain.cancelScheduledValues(0);
    gain.value = from;
    gain.setValueAtTime(from, now).linearRampToValueAtTime(amplitude, now + seconds);
  }

  /**
   * Act after so long on the audio clock.
   * @param {number} seconds
   * @param {() => void} act
   */
  alarm(seconds, act) {
    const silence = new ConstantSourceNode(this.#context, { offset: 0 });
    silence.onended = () => {
      silence.disconnect();
      act();
    };
    silence.connect(this.#timer);
    silence.start();
    silence.stop(this.#context.currentTime + seconds);
  }

  /** A silent channel. */
  take() {
    const channel = this.#spare.pop() ?? this.#build();
    this.ramp(channel.gain, 0, 0);
    this.#taken.add(channel);
    return channel;
  }

  /** @param {Channel} channel */
  giveBack(channel) {
    // Only loading nothing makes an element drop its decoder and its connection.
    channel.element.removeAttribute("src");
    channel.element.load();
    this.#taken.delete(channel);
    this.#spare.push(channel);
    this.#dozeSoon();
  }

  /**
   * Resolves to whether the browser lets the graph run.
   * @returns {Promise<boolean>}
   */
  wake() {
    this.#dozeSoon();
    return new Promise((resolve) => {
      // A browser says no by never answering.
      setTimeout(resolve, WAKE_MS, false);
      this.#context.resume().then(
        () => resolve(true),
        () => resolve(false),
      );
    });
  }

  /** A running graph costs processor time and keeps a laptop awake, even in silence. */
  #dozeSoon() {
    clearTimeout(this.#dozeTimer);
    this.#dozeTimer = setTimeout(() => {
      if ([...this.#taken].every(({ element }) => element.paused)) this.#context.suspend();
    }, DOZE_MS);
  }

  /** @returns {Channel} */
  #build() {
    const element = new Audio();
    element.addEventListener("pause", () => this.#dozeSoon());
    const fader = new GainNode(this.#context);
    this.#context.createMediaElementSource(element).connect(fader).connect(this.#timer);
    return { element, gain: fader.gain };
  }
}
