/** What a search finds, as a page of the library. */

import { create } from "../../view/dom.js";
import { capital, count } from "../../view/words.js";
import { looks } from "../browse/pages.js";
import { pagedList } from "../browse/paging.js";
import { read } from "../browse/reading.js";

/** @import { Browse } from "../browse/panel.js" */
/** @import { Album, Artist, Page, Song } from "../browse/shapes.js" */

/** @typedef {"artists" | "albums" | "tracks"} Kind */
/** @typedef {Record<Kind, Page<Artist & Album & Song>> & {order: Kind[], exact: boolean}} Results */

/** So few of each kind are shown at first that all three kinds fit on a screen. */
const GLIMPSE = { artists: 3, albums: 3, tracks: 6 };

/**
 * @param {Browse} browse
 * @param {string} q
 * @param {AbortSignal} signal
 */
export async function resultsPage(browse, q, signal) {
  /** @type {Results} */
  const results = await read("search", { q, limit: GLIMPSE.tracks }, signal);
  const kinds = results.order.filter((kind) => results[kind].total);
  const counts = kinds.map((kind) => count(results[kind].total, kind.slice(0, -1))).join(", ");
  browse.say(counts || "Nothing found.");
  if (!counts) return [create("p", `Nothing in the library matches “${q}”.`, "nothing")];

  const sections = kinds.flatMap((kind) => {
    const { total, items } = results[kind];
    const title = create("h3", `${capital(kind)} `);
    title.append(create("span", total.toLocaleString("en"), "aside"));
    const list = pagedList({
      first: { total, items: items.slice(0, GLIMPSE[kind]) },
      from: async (offset) => (await read("search", { q, offset }))[kind],
      draw: looks(browse)[kind].draw,
      classes: kind === "tracks" ? "items" : "items columns",
      endless: false,
    });
    return [title, list];
  });
  const near = create("p", "Nothing is spelt quite so. These come closest.", "aside");
  return results.exact ? sections : [near, ...sections];
}
