/** The page's copy of the session, kept fresh through lost connections and restarts. */

import { eventsUrl, getState, post, Refusal } from "./api.js";

/** @import { State } from "./state.js" */

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 3000;

export class Connection {
  /** @type {State | null} The newest state, which stays on the screen when the link is lost. */
  state = null;
  /** @type {"closed" | "opening" | "open" | "lost"} */
  status = "closed";
  /** @type {Refusal | null} Why the server turns this page away, if it does. */
  refusal = null;

  /** @type {EventSource | undefined} */
  #stream;
  #retryMs = FIRST_RETRY_MS;
  #onChange;
  #onError;

  /** @param {{onChange(): void, onError(sentence: string): void}} listeners */
  constructor({ onChange, onError }) {
    this.#onChange = onChange;
    this.#onError = onError;
  }

  /** The state, while it is current enough to act on. */
  get live() {
    return this.status === "open" ? this.state : null;
  }

  open() {
    if (this.status !== "closed") return;
    this.status = "opening";
    this.#listen();
  }

  close() {
    if (this.status !== "open") return;
    this.#stream?.close();
    this.status = "closed";
  }

  /**
   * Tell the session something. Resolves to whether the server took it.
   * @param {string} name
   * @param {object} body
   */
  tell(name, body = {}) {
    return this.send(`session/${name}`, body);
  }

  /**
   * Post to any route that answers with the state. Resolves to whether the server took it.
   * @param {string} path
   * @param {object} body
   */
  async send(path, body = {}) {
    try {
      this.#accept(await post(path, body));
      return true;
    } catch (error) {
      // Any other failure is the network's, which the stream reports.
      if (error instanceof Refusal) this.#onError(error.message);
      return false;
    }
  }

  /** @param {State} state */
  #accept(state) {
    if (!this.live || state.revision < this.live.revision) return;
    this.state = state;
    this.#onChange();
  }

  #listen() {
    this.#stream = new EventSource(eventsUrl);
    this.#stream.onerror = () => this.#recover();
    this.#stream.onmessage = ({ data }) => {
      const state = JSON.parse(data);
      if (this.status !== "open") {
        // A restarted server counts its revisions afresh, so a stream's first state always wins.
        this.state = state;
        this.status = "open";
        this.refusal = null;
        this.#retryMs = FIRST_RETRY_MS;
      }
      this.#accept(state);
    };
  }

  async #recover() {
    this.#stream?.close();
    this.status = "lost";
    this.#onChange();

    // An EventSource never says why it failed; a plain request does.
    const failure = await getState().catch((error) => error);
    this.refusal = failure instanceof Refusal ? failure : null;
    this.#onChange();

    setTimeout(() => this.#listen(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, SLOWEST_RETRY_MS);
  }
}
