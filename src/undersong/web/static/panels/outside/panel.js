/** The row that says what today's weather is, while the music follows it. */

import { find, onPress, openDialog, setText, whenChanged } from "../../view/dom.js";
import { capital } from "../../view/words.js";

/** @import { Outlook, Weather } from "../../session/weather.js" */
/** @import { View } from "../../view/dom.js" */

/** @param {Outlook} outlook */
function draw({ place, now, days: [day], credit }) {
  const today = now ?? day;
  const unknown = place ? "Today’s weather is not known yet" : "No place is named for today";
  setText(find("outside-name", HTMLElement), today ? capital(today.summary) : unknown);
  const where = place ? `${place}.` : "Name one, and the music follows its weather.";
  setText(find("outside-hint", HTMLElement), today && !place ? "From your own table." : where);
  find("outside-credit", HTMLElement).hidden = !credit;
}

/**
 * @param {Weather} weather
 * @returns {View}
 */
export function outsideView(weather) {
  weather.listeners.add(draw);
  onPress("outside-places", () => openDialog("weather"));
  // A row that cannot be brought up to date keeps what it has; the session tells of any trouble.
  const lookAgain = whenChanged((turn) => turn && weather.read().catch(() => {}));

  return ({ situation, now }) => {
    const shown = situation.weather === "now";
    find("outside", HTMLElement).hidden = !shown;
    lookAgain(shown && [now?.id]);
  };
}
