/** The frame: the menu of what is needed less often, the compact view, and installing. */

import { recall, remember } from "../storage.js";
import { find, onPress } from "./dom.js";

/** A window this low has no room for the cover beside or above the controls. */
const SMALL = matchMedia("(height < 26rem) and (width < 60rem), (width < 19rem)");
const COMPACT_PX = { width: 440, height: 250 };

export class Frame {
  #chosen = recall("sessionStorage", "compact") === "true";
  #roomy = { width: 1200, height: 760 };
  #switch = onPress("compact", () => this.toggleCompact());

  constructor() {
    // It shuts first, so that a dialog gives the focus back to a button that can be seen.
    const more = find("more", HTMLElement);
    more.addEventListener("click", () => more.hidePopover(), { capture: true });
    SMALL.addEventListener("change", () => this.#apply());
    this.#apply();

    addEventListener("beforeinstallprompt", (offer) => {
      const button = find("install", HTMLButtonElement);
      button.hidden = false;
      button.onclick = () => {
        button.hidden = true;
        if ("prompt" in offer && typeof offer.prompt === "function") offer.prompt();
      };
    });
  }

  /** A browser lets a page resize only an installed app's window, and ignores this in a tab. */
  toggleCompact() {
    this.#chosen = !(this.#chosen || SMALL.matches);
    remember("sessionStorage", "compact", String(this.#chosen));
    if (this.#chosen) this.#roomy = { width: outerWidth, height: outerHeight };
    const { width, height } = this.#chosen ? COMPACT_PX : this.#roomy;
    if (matchMedia("(display-mode: standalone)").matches) resizeTo(width, height);
    this.#apply();
  }

  #apply() {
    const compact = this.#chosen || SMALL.matches;
    document.documentElement.classList.toggle("compact", compact);
    this.#switch.ariaPressed = String(compact);
  }
}
