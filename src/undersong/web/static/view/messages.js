/** Why there is no sound here, and errors from the server. */

import { excuse } from "../session/api.js";
import { find, setProse, setText } from "./dom.js";

/** @import { Player } from "../player.js" */

const ERROR_SHOWN_MS = 20_000;

/**
 * As in "skip, seek × 3".
 * @param {string[]} names
 */
function tally(names) {
  const counted = [...new Set(names)].map((name) => {
    const times = names.filter((other) => other === name).length;
    return times > 1 ? `${name} × ${times}` : name;
  });
  return counted.join(", ");
}

/** @param {Player} player */
function explain({ connection: { status, refusal, state, pending }, place }) {
  if (refusal?.status === 401) return "To listen, open the link that “undersong play” prints.";
  if (refusal) return refusal.message;
  if (status === "lost") {
    const waiting = pending.length ? ` Waiting to be sent: ${tally(pending)}.` : "";
    return `Undersong is not answering. This page will reconnect by itself.${waiting}`;
  }
  if (!state?.now) return "";
  if (state.ending && state.paused) return `${state.ending} Press Play for more.`;
  return {
    here: "",
    blocked: "Press Play to start the music.",
    elsewhere: `${state.paused ? "Paused" : "Playing"} in another tab.`,
    nowhere: "No tab is playing the music.",
  }[place];
}

/** @param {Player} player */
export function messagesView(player) {
  const playHere = find("play-here", HTMLButtonElement);
  playHere.addEventListener("click", () => {
    player.playHere();
    // The button is about to go, and would take the keyboard's place on the page with it.
    find("toggle", HTMLElement).focus();
  });

  return () => {
    const message = explain(player);
    setText(find("status-text", HTMLElement), message);
    find("status", HTMLElement).classList.toggle("shown", Boolean(message));
    const away = ["elsewhere", "nowhere"].includes(player.place);
    playHere.hidden = !(away && player.connection.live?.now);
  };
}

let errorTimer = 0;

/** @param {string} sentence */
export function showError(sentence) {
  clearErrors();
  // The page's own line lies behind a dialog, and any open dialog may be the one in front.
  const inDialogs = document.querySelectorAll("dialog[open] .error");
  for (const line of inDialogs.length ? inDialogs : [find("error", HTMLElement)]) {
    setProse(line, sentence);
  }
  errorTimer = setTimeout(clearErrors, ERROR_SHOWN_MS);
}

function clearErrors() {
  clearTimeout(errorTimer);
  for (const line of document.querySelectorAll(".error")) setText(line, "");
}

/**
 * The answer to a request that the listener made, or undefined once they are told why it failed.
 * @template T
 * @param {Promise<T>} request
 */
export function attempt(request) {
  clearErrors();
  return request.catch((error) => void showError(excuse(error)));
}
