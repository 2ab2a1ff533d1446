/** The page's copy of the session, which outlasts lost connections and restarts, and loses no press. */

import { address, client, getState, isFinal, Refusal } from "./api.js";
import { factsOf, foreseen, handback, nameOf, pin } from "./outage.js";
import { deliver, isInVain, openOutbox, pressOf } from "./outbox.js";

/** @import { Press } from "./outbox.js" */
/** @import { State } from "./state.js" */

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 1000;

export class Connection {
  /** @type {State | null} The newest state. While the link is lost, presses are foreseen in it. */
  state = null;
  /** @type {"closed" | "opening" | "open" | "lost"} It stays lost until all presses are in. */
  status = "closed";
  /** @type {Refusal | null} Why the server turns this page away, if it does. */
  refusal = null;
  /** @type {Set<(path: string, body: Record<string, any>, before: State) => void>} */
  pressListeners = new Set();

  /** @type {State | null} The server's own last word. */
  #confirmed = null;
  /** @type {EventSource | null} */
  #stream = null;
  /** Whether the stream has given a state. */
  #linked = false;
  #outbox = openOutbox();
  #delivering = false;
  #retryMs = FIRST_RETRY_MS;
  #onChange;
  #onError;
  #onPress;

  /**
   * @param {object} listeners
   * @param {() => void} listeners.onChange
   * @param {(sentence: string) => void} listeners.onError
   * @param {(answer: Promise<unknown>) => void} listeners.onPress The listener's, not the page's own.
   */
  constructor({ onChange, onError, onPress }) {
    this.#onChange = onChange;
    this.#onError = onError;
    this.#onPress = onPress;
  }

  /** The state, while a press can be made on it. */
  get live() {
    return ["open", "lost"].includes(this.status) && !this.refusal ? this.state : null;
  }

  /** The listener's presses that wait for the server, by name. */
  get pending() {
    return this.#outbox.flatMap(({ held, path }) => (held && nameOf(path)) || []);
  }

  open() {
    if (this.status !== "closed") return;
    this.status = "opening";
    this.#listen();
  }

  close() {
    if (this.status !== "open" || this.#outbox.length) return;
    this.#hangUp();
    this.status = "closed";
  }

  /**
   * Tell the session something.
   * @param {string} name
   * @param {object} body
   */
  tell(name, body = {}) {
    return this.send(`session/${name}`, body);
  }

  /**
   * Post to any route that answers with the state: once, and after all that was sent before.
   * Resolves to whether the server took it, or to true as soon as it has to wait for the server.
   * @param {string} path
   * @param {object} body
   * @returns {Promise<boolean>}
   */
  async send(path, body = {}) {
    const before = this.state;
    const press = pressOf(path, body, before && factsOf(before, path, body));
    const superseded = path === "session/progress" && this.#outbox.at(-1)?.path === path;
    if (superseded && !this.#linked && !this.#delivering) this.#outbox.pop()?.settle?.(true);
    this.#outbox.push(press);
    const answered = new Promise((resolve) => {
      press.settle = resolve;
    });
    if (nameOf(path)) this.#onPress(answered);
    if (this.status === "lost") {
      this.#hold(press);
      queueMicrotask(this.#onChange);
    }
    this.#deliver();
    const taken = await answered;
    if (taken && before) for (const listener of this.pressListeners) listener(path, body, before);
    return taken;
  }

  /** @param {Press} press */
  #hold(press) {
    if (this.state && !press.held) this.state = foreseen(this.state, press.path, press.body);
    press.held = true;
    press.settle?.(true);
  }

  async #deliver() {
    if (this.#delivering) return;
    this.#delivering = true;
    while (this.#linked && this.#confirmed && this.#outbox[0]) {
      await this.#deliverOne(this.#outbox[0], this.#confirmed);
    }
    this.#delivering = false;
    if (!this.#linked || this.status === "open") return;
    this.status = "open";
    this.#retryMs = FIRST_RETRY_MS;
    if (this.#confirmed) this.#accept(this.#confirmed);
  }

  /**
   * @param {Press} press
   * @param {State} state
   */
  async #deliverOne(press, state) {
    if (isInVain(press, state)) {
      this.#onError(`Undersong was started anew, so one press was lost: ${nameOf(press.path)}.`);
    }
    const answer = await deliver(press, state).catch((/** @type {Error} */ error) => error);
    if (isFinal(answer)) this.#onError(answer.message);
    else if (answer instanceof Error) return void this.#recover();
    this.#outbox.splice(this.#outbox.indexOf(press), 1);
    if (!(answer instanceof Error)) this.#accept(answer);
    press.settle?.(!(answer instanceof Error));
  }

  /** @param {State} state */
  #accept(state) {
    const last = this.#confirmed;
    if (state.session !== last?.session || state.revision < last.revision) return;
    this.#confirmed = state;
    if (this.status !== "open") return;
    this.state = state;
    this.#onChange();
  }

  #listen() {
    this.#stream = new EventSource(address("events", { client }));
    this.#stream.onerror = () => this.#recover();
    this.#stream.onmessage = ({ data }) => {
      if (this.#linked) this.#accept(JSON.parse(data));
      else this.#rejoin(JSON.parse(data));
    };
  }

  /** @param {State} fresh A stream's first state. A restarted server counts revisions anew. */
  #rejoin(fresh) {
    const [old, shown] = [this.#confirmed, this.state];
    if (old && shown?.output === client) {
      const held = old.session !== fresh.session && handback(old, shown);
      if (held) this.#outbox.unshift(pressOf("session/restore", held));
      const move = pin(fresh, shown);
      if (move) this.#outbox.unshift(pressOf("session/move", move));
      this.#outbox.unshift(pressOf("session/claim", { client, only_if_free: true }));
    }
    this.#confirmed = fresh;
    this.#linked = true;
    this.refusal = null;
    this.#deliver();
  }

  #hangUp() {
    this.#stream?.close();
    this.#stream = null;
    this.#linked = false;
  }

  async #recover() {
    if (!this.#stream) return;
    this.#hangUp();
    this.status = "lost";
    for (const press of this.#outbox) this.#hold(press);
    this.#onChange();

    // An EventSource never says why it failed; a plain request does.
    const failure = await getState().catch((error) => error);
    this.refusal = failure instanceof Refusal ? failure : null;
    this.#onChange();

    setTimeout(() => this.#listen(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, SLOWEST_RETRY_MS);
  }
}
