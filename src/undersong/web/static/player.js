/** Joins the session to the sound, and offers what a button, a key or a media key can do. */

import { Output } from "./audio/output.js";
import { clamp } from "./clamp.js";
import { client } from "./session/api.js";
import { Claim } from "./session/claim.js";
import { Connection } from "./session/connection.js";
import { amended } from "./session/situation.js";
import { hasBreaks, mpdOf } from "./session/state.js";

/** @import { Mixer } from "./audio/mixer.js" */
/** @import { Concentration, Situation, System } from "./session/state.js" */

/** @type {Concentration[]} */
const CONCENTRATIONS = [null, "low", "high"];

export class Player {
  connection;
  #claim;
  #output;
  #onChange;
  /** @type {Promise<unknown>} */
  #lastChange = Promise.resolve();

  /**
   * @param {Mixer} mixer
   * @param {{onChange(): void, onError(sentence: string): void}} listeners
   */
  constructor(mixer, { onChange, onError }) {
    const update = () => this.#update();
    this.#onChange = onChange;
    this.connection = new Connection({
      onChange: update,
      onError,
      onPress: (answer) => this.#output.waitFor(answer),
    });
    this.#claim = new Claim(this.connection);
    this.#output = new Output(this.connection, mixer, update);
    document.addEventListener("visibilitychange", update);
  }

  start() {
    this.connection.open();
  }

  /**
   * Where the sound comes from. `blocked` is here, once the browser has had a press.
   * @returns {"here" | "blocked" | "elsewhere" | "mpd" | "nowhere"}
   */
  get place() {
    if (this.#output.blocked) return "blocked";
    if (this.#claim.standing) return "here";
    if (mpdOf(this.connection.state)) return "mpd";
    return this.connection.state?.output ? "elsewhere" : "nowhere";
  }

  get playing() {
    const state = this.connection.live;
    return Boolean(state?.now && !state.paused) && !["blocked", "nowhere"].includes(this.place);
  }

  play() {
    const remote = this.place === "nowhere" ? this.#claim.forsworn : !this.#claim.standing;
    if (remote) this.#press("resume");
    else this.playHere();
  }

  playHere() {
    const state = this.connection.live;
    if (!state) return;
    this.#output.unblock();
    if (state.output !== client || !this.#claim.standing) this.#claim.insist();
    if (state.paused || !state.now) this.#press("resume");
  }

  /** Leave the sound to another device, now and whenever this browser opens the player. */
  beRemote() {
    this.#output.report();
    this.#claim.forswear();
  }

  pause() {
    this.#press("pause");
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  skip() {
    this.#pressOnEntry("skip");
  }

  keep() {
    this.#pressOnEntry("keep");
  }

  previous() {
    this.#pressOnEntry("previous");
  }

  /** @param {boolean} suits Whether the track is good for the activity. If not, it is left. */
  judge(suits) {
    this.#pressOnEntry("judge", { suits });
  }

  /** Turn down a track of the journey: this entry, or else the one that plays. */
  discard(entry = this.connection.live?.now?.id) {
    if (entry) this.#press("discard", { entry });
  }

  /** Say no to the track, in the way that the situation has for it. */
  turnDown() {
    if (this.connection.live?.journey) this.discard();
    else this.judge(false);
  }

  /** @param {number} position_s */
  seekTo(position_s) {
    const length_s = this.connection.live?.now?.track.duration_s ?? 0;
    return this.#pressOnEntry("seek", { position_s: clamp(position_s, 0, length_s) });
  }

  /** @param {number} seconds */
  seekBy(seconds) {
    this.seekTo((this.connection.live?.position_s ?? 0) + seconds);
  }

  /** @param {Concentration} level */
  setConcentration(level) {
    if (this.connection.live?.at_work) this.#press("concentration", { level });
  }

  cycleConcentration() {
    const state = this.connection.live;
    const index = CONCENTRATIONS.indexOf(state?.concentration_stated ? state.concentration : null);
    this.setConcentration(CONCENTRATIONS[(index + 1) % CONCENTRATIONS.length] ?? null);
  }

  /** @param {boolean | null} on Null leaves it to Undersong. */
  setWhole(on) {
    if (this.connection.live?.situation.focus) this.#press("whole", { on });
  }

  toggleWhole() {
    this.setWhole(!this.connection.live?.whole);
  }

  /** @param {boolean} on False also declines an offer. */
  setBreak(on) {
    const state = this.connection.live;
    if (state && hasBreaks(state)) this.#press("break", { on });
  }

  toggleBreak() {
    this.setBreak(!this.connection.live?.break.on);
  }

  /**
   * Change parts of the situation. Changes take turns, so that a quick second tap keeps the first.
   * @param {(situation: Situation) => Partial<Situation>} change
   */
  change(change) {
    // The listener who asks for other music wants to hear it, and this is still their press.
    if (this.place === "blocked") this.#output.unblock();
    this.#lastChange = this.#lastChange.then(() => {
      const state = this.connection.live;
      if (!state) return;
      const situation = amended(state.situation, change(state.situation));
      const { focus, system } = state.situation;
      this.#output.report();
      const otherWork = situation.focus !== focus || situation.system !== system;
      if (state.break.on && otherWork) this.setBreak(false);
      return this.connection.send("play", { situation });
    });
    return this.#lastChange;
  }

  /** @param {System} system */
  setSystem(system) {
    this.change(() => ({ focus: true, system }));
  }

  /** @param {boolean} training A journey under way begins anew, from the last feeling. */
  setTraining(training) {
    const way = this.connection.live?.journey;
    if (!way) return;
    const felt = way.path?.felt.at(-1);
    this.change(({ mood }) => ({
      mood: mood && { ...mood, start: felt ?? mood.start, training, began: null },
    }));
  }

  toggleScan() {
    const scan = this.connection.live?.library.scan;
    if (scan) this.connection.send(scan.paused ? "scan/resume" : "scan/pause");
  }

  /**
   * @param {string} name
   * @param {object} body
   */
  async #pressOnEntry(name, body = {}) {
    const entry = this.connection.live?.now?.id;
    if (entry) await this.#press(name, { entry, ...body });
  }

  /**
   * @param {string} name
   * @param {object} body
   */
  async #press(name, body = {}) {
    if (!this.connection.live) return;
    // The journal records how much had been heard at the press.
    this.#output.report();
    await this.connection.tell(name, body);
  }

  #update() {
    this.#claim.review();
    this.#output.follow();
    // Browsers allow a server six connections, and forgotten tabs would starve the one that plays.
    if (document.hidden && !this.#claim.standing) this.connection.close();
    else this.connection.open();
    this.#onChange();
  }
}
