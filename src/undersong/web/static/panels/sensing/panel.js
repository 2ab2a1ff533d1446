/** The lamp that shows whether sensing is on, and the dialog that explains and switches it. */

import { bindDialog, create, find, onPress, setText, whenChanged } from "../../view/dom.js";
import { capital } from "../../view/words.js";

/** @import { Player } from "../../player.js" */
/** @import { Source } from "../../session/state.js" */
/** @import { View } from "../../view/dom.js" */

const NEWS = {
  on: "",
  off: "Sensing is off. What it has learnt is kept until you erase it.",
  erase:
    "Sensing is off, and its counts, estimates, answers and key are erased, for every profile.",
};
const PROXY_STOPPED = "The proxy has stopped, so take it out of your browser’s settings.";

/** @param {Source} source */
function describe({ name, working, detail }) {
  const term = create("dt", capital(name));
  term.classList.toggle("on", working);
  return [term, create("dd", working ? detail : `Not working. ${detail}`)];
}

/**
 * @param {Player} player
 * @returns {View}
 */
export function sensingView({ connection }) {
  const lamp = find("sensing-open", HTMLElement);
  const news = find("sensing-news", HTMLElement);
  const proxy = find("proxy", HTMLInputElement);

  /** @param {keyof typeof NEWS} action */
  async function turn(action) {
    const hadProxy = connection.live?.sensing.proxy_port;
    setText(news, "");
    if (await connection.send(`sensing/${action}`, { proxy: proxy.checked })) {
      const stopped = hadProxy && !connection.live?.sensing.proxy_port;
      setText(news, [NEWS[action], stopped && PROXY_STOPPED].filter(Boolean).join(" "));
    } else {
      proxy.checked = Boolean(connection.live?.sensing.proxy_port);
    }
  }

  bindDialog("sensing").addEventListener("close", () => setText(news, ""));
  const toggle = onPress("sensing-toggle", () => {
    const { on, elsewhere } = connection.live?.sensing ?? {};
    turn(on || elsewhere ? "off" : "on");
  });
  onPress("sensing-erase", () => turn("erase"));
  proxy.addEventListener("change", () => connection.live?.sensing.on && turn("on"));

  const showSources = whenChanged((/** @type {Source[]} */ sources) => {
    find("sensing-sources", HTMLElement).hidden = !sources.length;
    find("sources", HTMLElement).replaceChildren(...sources.flatMap(describe));
  });
  const showProxy = whenChanged((/** @type {number | null} */ port) => {
    proxy.checked = Boolean(port);
    find("proxy-setup", HTMLElement).hidden = !port;
    setText(find("proxy-address", HTMLElement), `127.0.0.1:${port}`);
  });

  return ({ sensing: { on, elsewhere, sources, proxy_port } }) => {
    lamp.classList.toggle("on", on || elsewhere);
    setText(
      find("sensing-state", HTMLElement),
      elsewhere ? "Sensing another profile" : `Sensing ${on ? "on" : "off"}`,
    );
    setText(toggle, on || elsewhere ? "Turn sensing off" : "Turn sensing on");
    find("sensing-controls", HTMLFieldSetElement).disabled = !connection.live;
    showSources(sources);
    showProxy(proxy_port);
  };
}
