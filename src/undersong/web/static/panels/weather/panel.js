/** The forecast, and naming and forgetting the places whose weather is fetched. */

import { bindDialog, create, find, onSubmit, setText } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { row, rowButton } from "../../view/rows.js";
import { capital, count } from "../../view/words.js";

/** @import { Outlook, Place, Stay, Weather } from "../../session/weather.js" */

// A date with no time is read as UTC, so it is written as UTC too.
const DAY = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", timeZone: "UTC" });
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** @param {Stay} stay */
function describeDates({ first, last }) {
  const ends = Object.entries({ from: first, until: last }).flatMap(([word, date]) =>
    date ? `${word} ${DATE.format(new Date(date))}` : [],
  );
  return capital(ends.join(" ") || "whenever no other place applies");
}

/** @param {Outlook} outlook */
function drawForecast({ place, now, days, credit, notice }) {
  const rows = days.map(({ date, summary }) => [DAY.format(new Date(date)), summary]);
  if (now) rows.unshift(["Now", now.summary]);
  find("forecast", HTMLElement).hidden = !rows.length;
  setText(find("forecast-place", HTMLElement), place ?? "From your own table");
  find("forecast-days", HTMLElement).replaceChildren(
    ...rows.flatMap(([when, summary = ""]) => [create("dt", when), create("dd", capital(summary))]),
  );
  find("forecast-credit", HTMLElement).hidden = !credit;
  setText(find("weather-notice", HTMLElement), notice ?? "");
}

/**
 * @param {Place} place
 * @param {number} index
 */
function drawCandidate({ name, latitude, longitude }, index) {
  const radio = create("input");
  Object.assign(radio, { type: "radio", name: "candidate", value: index, checked: index === 0 });
  const label = create("label");
  label.append(radio, create("bdi", name), create("span", `${latitude}, ${longitude}`, "aside"));
  return label;
}

/** @param {Weather} weather */
export function bindWeather(weather) {
  const words = find("place-words", HTMLInputElement);
  const first = find("place-first", HTMLInputElement);
  const last = find("place-last", HTMLInputElement);
  const news = find("place-news", HTMLElement);
  /** @type {Place[]} */
  let found = [];

  /** @param {Stay} stay */
  function drawStay(stay) {
    const forget = rowButton("Forget", stay.name, async () => {
      if (!(await attempt(weather.forget(stay)))) return;
      setText(news, `Forgot ${stay.name}, and the weather that was fetched for it.`);
      // The button has gone, and would take the keyboard's place with it.
      find("weather", HTMLElement).querySelector("button")?.focus();
    });
    return row(stay.name, describeDates(stay), forget);
  }

  weather.listeners.add(drawForecast).add(({ stays }) => {
    find("stays", HTMLElement).hidden = !stays.length;
    find("stays-list", HTMLElement).replaceChildren(...stays.map(drawStay));
  });
  bindDialog("weather", () => {
    setText(news, "");
    attempt(weather.read());
  });
  first.addEventListener("change", () => {
    last.min = first.value;
  });

  onSubmit("place-search", async () => {
    picking.hidden = true;
    setText(news, "Searching…");
    found = (await attempt(weather.search(words.value))) ?? [];
    setText(news, found.length ? `Found ${count(found.length, "place")}.` : "");
    find("candidates", HTMLElement).replaceChildren(...found.map(drawCandidate));
    picking.hidden = !found.length;
    picking.scrollIntoView({ block: "nearest" });
  });

  const picking = onSubmit("place-pick", async () => {
    const place = found[Number(new FormData(picking).get("candidate"))];
    if (!place) return;
    setText(news, "Fetching its weather…");
    const stay = { ...place, first: first.value || null, last: last.value || null };
    const added = await attempt(weather.add(stay));
    setText(news, added ? `${place.name} is now one of your places.` : "");
    if (!added) return;
    picking.hidden = true;
    words.value = first.value = last.value = last.min = "";
    find("weather", HTMLElement).querySelector("button")?.focus();
  });
}
