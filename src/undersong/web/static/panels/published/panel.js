/** Playlists that are kept fresh in a file, on a Subsonic server or in MPD. */

import { ask } from "../../session/api.js";
import { limit } from "../../session/vocabulary.js";
import { bindDialog, find, onSubmit, setText } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { refill, row, rowButton } from "../../view/rows.js";
import { count, moment } from "../../view/words.js";
import { confirm } from "../confirm/panel.js";
import { orderFor } from "../lists/panel.js";
import { toast } from "../menu/toast.js";

/** @import { Player } from "../../player.js" */

/**
 * @typedef {object} Publication
 * @property {string} name
 * @property {string} title
 * @property {string} where
 * @property {string | null} schedule
 * @property {number} tracks
 * @property {string} refreshed_at
 * @property {string | null} trouble Why the last try failed.
 * @property {string[]} notices
 */

/** @type {Record<string, {option: string, label: string, example: string, key: string}>} */
const PLACES = {
  file: { option: "In a file", label: "File", example: "/music/Today.m3u8", key: "path" },
  mpd: { option: "In MPD", label: "Address", example: "HOST:PORT", key: "address" },
};

/** @param {Publication} publication */
function describe({ title, where, schedule, tracks, refreshed_at, trouble, notices }) {
  const facts = [title, count(tracks, "track"), where, schedule, `made ${moment(refreshed_at)}`];
  return [`${facts.filter(Boolean).join(" · ")}.`, trouble, ...notices].filter(Boolean).join(" ");
}

/** @param {Player} player */
export function bindPublished({ connection }) {
  const name = find("publish-name", HTMLInputElement);
  const music = find("publish-for", HTMLSelectElement);
  const where = find("publish-where", HTMLSelectElement);
  const place = find("publish-place", HTMLInputElement);
  const tracks = find("publish-tracks", HTMLInputElement);
  const news = find("publish-news", HTMLElement);
  limit(tracks, "tracks");

  /** @param {Publication} publication */
  function draw(publication) {
    const { name, where } = publication;
    const stop = (/** @type {boolean} */ remove) => show("publications/stop", { name, remove });
    const text = `It is no longer refreshed, and the playlist itself is deleted: ${where}.`;
    const question = { title: `Delete ${name}?`, text, verb: "Delete the playlist" };
    const controls = [
      rowButton("Refresh", name, async () => {
        if (await show("publications/refresh", { name })) toast(`“${name}” is fresh.`);
      }),
      rowButton("Stop", name, async () => {
        if (await stop(false)) toast(`“${name}” stays as it is, and is no longer refreshed.`);
      }),
      rowButton("Delete", name, () => confirm(question, () => stop(true))),
    ];
    return row(name, describe(publication), ...controls);
  }

  /**
   * @param {string} path
   * @param {object} [body]
   */
  async function show(path, body) {
    /** @type {{publications: Publication[], servers: string[]} | undefined} */
    const known = await attempt(ask(path, { body }));
    if (known) refill(find("published-list", HTMLElement), known.publications.map(draw), name);
    return known;
  }

  /** A server's option has no kind of place, and its name after a colon. */
  function followWhere() {
    const kind = PLACES[where.value];
    place.disabled = !kind;
    place.placeholder = kind?.example ?? "";
    place.parentElement?.toggleAttribute("hidden", !kind);
    setText(find("publish-place-name", HTMLElement), kind?.label ?? "");
  }

  function target() {
    const key = PLACES[where.value]?.key;
    if (key) return { kind: where.value, [key]: place.value.trim() };
    return { kind: "server", server: where.value.slice(1) };
  }

  bindDialog("published", async () => {
    setText(news, "");
    const [known, saved] = await Promise.all([show("publications"), attempt(ask("situations"))]);
    music.replaceChildren(
      new Option(`What plays now: ${connection.state?.title}`, ""),
      ...(saved ?? []).map((/** @type {{name: string}} */ { name }) => new Option(name, name)),
    );
    where.replaceChildren(
      ...(known?.servers ?? []).map((server) => new Option(`On ${server}`, `:${server}`)),
      ...Object.entries(PLACES).map(([kind, { option }]) => new Option(option, kind)),
    );
    followWhere();
  });
  where.addEventListener("change", followWhere);

  const form = onSubmit("publish", async () => {
    if (!connection.state) return;
    const { situation } = orderFor(connection.state.situation, false, tracks.valueAsNumber);
    const body = {
      ...(music.value ? { saved: music.value } : { situation }),
      ...(tracks.value && { tracks: tracks.valueAsNumber }),
      name: name.value.trim(),
      target: target(),
      schedule: find("publish-schedule", HTMLInputElement).value.trim() || null,
    };
    setText(news, "Choosing…");
    const published = await show("publications", body);
    setText(news, published ? "Published." : "");
    if (published) form.reset();
    followWhere();
  });
}
