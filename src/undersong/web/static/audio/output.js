/** Makes the sound follow the session while this tab is its output, and reports what was heard. */

import { client } from "../session/api.js";
import { Deck } from "./deck.js";

/** @import { Connection } from "../session/connection.js" */
/** @import { Entry, State } from "../session/state.js" */
/** @import { DeckEvent } from "./deck.js" */
/** @import { Mixer } from "./mixer.js" */

export class Output {
  /** @type {Deck | null} */
  #current = null;
  /** @type {Deck | null} */
  #next = null;
  /** @type {Deck | null} The last deck to end, which may still be fading. */
  #fading = null;
  /** @type {string | null} The entry that will not start without a press. */
  #blockedEntry = null;
  /** How many times the sound has moved on that the server has yet to hear of. */
  #ahead = 0;
  #seeks = 0;
  /** @type {number | null} */
  #reportedSecond = null;

  #connection;
  #mixer;
  #onChange;

  /**
   * @param {Connection} connection
   * @param {Mixer} mixer
   * @param {() => void} onChange
   */
  constructor(connection, mixer, onChange) {
    this.#connection = connection;
    this.#mixer = mixer;
    this.#onChange = onChange;
  }

  get blocked() {
    return this.#current?.entry.id === this.#blockedEntry;
  }

  /** Call during a press, which is when browsers allow sound to start. */
  unblock() {
    this.#blockedEntry = null;
    this.#mixer.wake();
    this.#onChange();
  }

  /** Call with every change of state. */
  follow() {
    const state = this.#connection.live;
    if (state?.output !== client || !state.now) return this.#fallSilent();
    this.#mixer.followTimer(state.left_s);
    if (this.#ahead) return;

    const deck =
      this.#current?.entry.id === state.now.id ? this.#current : this.#cue(state.now, state);
    deck.entry = state.now;
    if (state.seeks !== this.#seeks) deck.seek(state.position_s);
    this.#seeks = state.seeks;
    deck.setPlaying(!state.paused && !this.blocked);
    if (state.paused) this.#fading?.close();
    this.#preload(deck.precede(state.coming) ? undefined : state.coming[0]);
  }

  /** Tell the server how far the sound has come, once there has been any. */
  report() {
    const deck = this.#current;
    if (!deck?.sounded) return;
    const { entry, position_s, heard_s } = deck;
    this.#reportedSecond = Math.floor(position_s);
    const seeks = this.#seeks;
    this.#connection.tell("progress", { client, entry: entry.id, position_s, heard_s, seeks });
  }

  /**
   * A press may change where the entry ends and what follows, so the sound does not move on by itself
   * until the server has answered.
   * @param {Promise<unknown>} answer
   */
  waitFor(answer) {
    this.#current?.endAfter(answer);
  }

  /**
   * Replace whatever plays, at the place that the session has reached.
   * @param {Entry} entry
   * @param {State} state
   */
  #cue(entry, state) {
    this.#fading?.close();
    this.#current?.close();
    const deck = this.#bringOn(entry);
    deck.heard_s = state.heard_s;
    deck.seek(Math.max(entry.start_s, state.position_s));
    return deck;
  }

  /** @param {Entry} entry */
  #bringOn(entry) {
    // What failed to preload gets another chance: its drive may have woken since.
    const ready = this.#next?.entry.id === entry.id && !this.#next.broken ? this.#next : null;
    if (!ready) this.#next?.close();
    const deck = ready ?? this.#load(entry);
    this.#current = deck;
    this.#next = null;
    this.#reportedSecond = null;
    return deck;
  }

  /** @param {Entry | undefined} entry */
  #preload(entry) {
    if (this.#next?.entry.id === entry?.id) return;
    this.#next?.close();
    this.#next = entry ? this.#load(entry) : null;
  }

  /** @param {Entry} entry */
  #load(entry) {
    return new Deck(this.#mixer, entry, (deck, event) => {
      if (deck === this.#current) this.#handle(deck, event);
    });
  }

  /**
   * @param {Deck} deck
   * @param {DeckEvent} event
   */
  #handle(deck, event) {
    switch (event) {
      case "advanced":
        if (Math.floor(deck.position_s) !== this.#reportedSecond) this.report();
        break;
      case "ended":
      case "failed":
        this.#moveOn(deck, event);
        break;
      case "refused":
        this.#blockedEntry = deck.entry.id;
        this.#onChange();
        break;
      case "interrupted":
        this.#blockedEntry = deck.entry.id;
        this.#connection.tell("pause").then(() => this.unblock());
        break;
    }
  }

  /**
   * @param {Deck} deck
   * @param {"ended" | "failed"} outcome
   */
  async #moveOn(deck, outcome) {
    const { entry, heard_s } = deck;
    const following = outcome === "ended" ? this.#next?.entry : undefined;
    this.#ahead++;
    if (outcome === "failed" || !deck.runOn()) {
      deck.close(entry.fade_s);
      this.#fading = deck;
      this.#current = null;
      if (following) this.#bringOn(following).setPlaying(true);
    }

    const body = { client, entry: entry.id, ...(outcome === "ended" && { heard_s }) };
    // If the server cannot move on, as with a full disk, the last second must not play in a loop.
    if (!(await this.#connection.tell(outcome, body))) this.#blockedEntry = entry.id;
    this.#ahead--;
    this.#onChange();
  }

  #fallSilent() {
    for (const deck of [this.#fading, this.#current, this.#next]) deck?.close();
    this.#fading = this.#current = this.#next = this.#blockedEntry = null;
  }
}
