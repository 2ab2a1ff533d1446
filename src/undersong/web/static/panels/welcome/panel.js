/** The first run: from the demo, or from an empty library, to the listener's own music. */

import { address, ask, wait } from "../../session/api.js";
import { find, onPress, setText } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";

/** @import { Player } from "../../player.js" */
/** @import { View } from "../../view/dom.js" */
/** @import { Picker } from "../picker/panel.js" */

const LOOK_EVERY_MS = 200;

const SAID = {
  demo: "This is a demo. Your own music gets a library and a history of its own, and stays on this computer.",
  empty: "Choose the folder that holds your music. It plays as soon as the first track is ready.",
  leaving: "Opening your library…",
};

/**
 * The demo's server stops, and the listener's own takes over its port.
 * @param {string} token
 */
async function followServer(token) {
  const status = () => fetch(address("session", { token }), { credentials: "omit" });
  while (!(await status().catch(() => null))?.ok) {
    await wait(LOOK_EVERY_MS);
  }
  const link = new URL(location.href);
  link.searchParams.set("token", token);
  location.replace(link);
}

export class Welcome {
  #player;
  #picker;
  #leaving = false;

  /**
   * @param {Player} player
   * @param {Picker} picker
   */
  constructor(player, picker) {
    this.#player = player;
    this.#picker = picker;
    onPress("welcome-choose", () => this.addFolder());
  }

  /** @param {() => void} onAdded */
  addFolder(onAdded = () => {}) {
    const demo = this.#player.connection.state?.library.demo;
    this.#picker.open(demo ? "Play this folder" : "Add this folder", async (path) => {
      const answer = await attempt(ask(demo ? "welcome" : "folders/add", { body: { path } }));
      if (answer && demo) this.#leave(answer.token);
      else if (answer) onAdded();
      return answer;
    });
  }

  /** @type {View} */
  view = ({ library: { demo, playable, scan }, now }) => {
    find("welcome", HTMLElement).hidden = !demo && Boolean(playable || scan || now);
    const said = this.#leaving ? "leaving" : demo ? "demo" : "empty";
    setText(find("welcome-text", HTMLElement), SAID[said]);
  };

  /** @param {string} token */
  #leave(token) {
    this.#leaving = true;
    // That the server is away for a moment is no news.
    for (const id of ["status", "welcome-choose"]) find(id, HTMLElement).style.display = "none";
    find("settings", HTMLDialogElement).close();
    followServer(token);
  }
}
