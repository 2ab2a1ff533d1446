/** What the menu offers, in groups. An item that does not apply is something falsy. */

import { ask } from "../../session/api.js";
import { attempt } from "../../view/messages.js";

/** @import { Browse } from "../browse/panel.js" */
/** @import { Album, Artist } from "../browse/shapes.js" */
/** @import { Named, When, Wishes } from "./wishes.js" */

/** @typedef {[label: string, act: () => void]} Item */
/** @typedef {(Item | "" | false | null | undefined)[][]} Groups */
/** @typedef {Named & {album_id?: string, artist_id?: string | null}} Track */

const SNOOZE_DAYS = 30;

/** @type {(play: (when: When) => void) => Item[]} */
const playing = (play) => [
  ["Play now", () => play("now")],
  ["Play next", () => play("next")],
  ["Play later", () => play("later")],
];

/**
 * @param {Track} track
 * @param {Wishes} wishes
 * @param {Browse} browse
 * @returns {Groups}
 */
export function forTrack(track, wishes, browse) {
  const { id, name, artist, album } = track;

  /** @param {"album" | "artist"} kind */
  async function goTo(kind) {
    /** @type {{track: Track} | undefined} A row of the queue does not know where it is filed. */
    const found = track.album_id ? { track } : await attempt(ask(`tracks/${id}/place`));
    const key = found?.track[`${kind}_id`];
    if (key) browse.visit(kind, key);
  }

  // A path sets out from the track that the music is like, or else from the last one heard.
  const travel = () =>
    wishes.head(({ like }) => ({ like: like?.id === id ? null : like, to: { id, name } }));
  return [
    playing((when) => wishes.play(track, when)),
    [
      ["More like this", () => wishes.head(() => ({ like: { id, name } }))],
      ["Travel to this", travel],
      [album ? "Go to the album" : "Go to the folder", () => goTo("album")],
      artist && ["Go to the artist", () => goTo("artist")],
    ],
    [
      ["Snooze for a month", () => wishes.ban({ subject: "track", track: id, days: SNOOZE_DAYS })],
      ["Ban this track", () => wishes.ban({ subject: "track", track: id })],
      album && ["Ban the album", () => wishes.ban({ subject: "album", track: id })],
      artist && ["Ban the artist", () => wishes.ban({ subject: "artist", track: id })],
    ],
  ];
}

/**
 * @param {Album | Artist} many
 * @param {Wishes} wishes
 * @returns {Groups}
 */
export function forMany(many, wishes) {
  const rule =
    "albums" in many
      ? { subject: "artist", name: many.name }
      : { subject: many.folder === null ? "album" : "folder", track: many.cover };
  // A folder's ban would reach the albums in it and under it too.
  const bannable = rule.subject !== "folder";
  return [
    playing((when) => wishes.playAll(many, when)),
    [
      bannable && ["Snooze for a month", () => wishes.ban({ ...rule, days: SNOOZE_DAYS })],
      bannable && [`Ban this ${rule.subject}`, () => wishes.ban(rule)],
    ],
  ];
}
