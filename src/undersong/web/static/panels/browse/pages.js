/** The pages of the library: all albums, all artists, and one of either. */

import { create, createButton } from "../../view/dom.js";
import { clock, count } from "../../view/words.js";
import { menuButton } from "../menu/panel.js";
import { pagedList } from "./paging.js";
import { read } from "./reading.js";
import { albumTile, artistRow, line, pictureOf, trackRow } from "./rows.js";

/** @import { Browse } from "./panel.js" */
/** @import { Album, AlbumPage, Artist, ArtistPage, Page, Song } from "./shapes.js" */

/**
 * How each kind of thing is listed, wherever that is.
 * @param {Browse} browse
 */
export const looks = (browse) => ({
  artists: {
    classes: "items columns",
    draw: (/** @type {Artist} */ x) => artistRow(x, () => browse.visit("artist", x.id)),
  },
  albums: {
    classes: "items tiles",
    draw: (/** @type {Album} */ x) => albumTile(x, () => browse.visit("album", x.id)),
  },
  tracks: {
    classes: "items",
    draw: (/** @type {Song} */ x) => trackRow(x, () => browse.wishes.play(x, "now")),
  },
});

/**
 * @param {Browse} browse
 * @param {"albums" | "artists"} kind
 * @param {{order: string, start: string}} query
 */
export async function shelfPage(browse, kind, query) {
  const from = (/** @type {number} */ offset) => read(kind, { ...query, offset });
  /** @type {Page<Album & Artist>} */
  const first = await from(0);
  if (first.total) return [pagedList({ first, from, ...looks(browse)[kind] })];
  const why = query.start ? `from ${query.start} on` : "yet. They appear as music is analysed";
  return [create("p", `No ${kind} ${why}.`, "nothing")];
}

/**
 * @param {Browse} browse
 * @param {Album | Artist} many
 * @param {HTMLElement[]} rest
 */
function heading({ wishes }, many, ...rest) {
  const [head, words, title] = [create("div", "", "heading"), create("div"), create("h3")];
  title.append(create("bdi", many.name));
  words.append(title, ...rest);
  const actions = create("div", "", "actions");
  actions.append(
    createButton("albums" in many ? "Play all" : "Play album", "filled", () =>
      wishes.playAll(many, "now"),
    ),
    createButton("Play later", "outlined", () => wishes.playAll(many, "later")),
    menuButton(many),
  );
  head.append(pictureOf(many), words, actions);
  return head;
}

/**
 * @param {Browse} browse
 * @param {string} id
 */
export async function artistPage(browse, id) {
  /** @type {(offset: number) => Promise<ArtistPage>} */
  const from = (offset) => read(`artists/${id}`, { offset });
  const { artist, albums, tracks } = await from(0);
  const facts = line(albums.total && count(albums.total, "album"), count(artist.tracks, "track"));
  const own = pagedList({
    first: albums,
    from: async (offset) => (await from(offset)).albums,
    draw: (album) => albumTile(album, () => browse.visit("album", album.id), false),
    classes: "items tiles",
    endless: !tracks.total,
  });
  const elsewhere = pagedList({
    first: tracks,
    from: async (offset) => (await from(offset)).tracks,
    ...looks(browse).tracks,
  });
  return [
    heading(browse, artist, create("p", facts, "aside")),
    own,
    ...(tracks.total ? [create("h3", albums.total ? "Also on" : "Tracks"), elsewhere] : []),
  ];
}

/**
 * @param {Browse} browse
 * @param {string} id
 */
export async function albumPage(browse, id) {
  /** @type {(offset: number) => Promise<AlbumPage>} */
  const from = (offset) => read(`albums/${id}`, { offset });
  const { album, tracks } = await from(0);
  const { wishes } = browse;

  const by = create("p", album.artist ? "" : (album.folder ?? ""));
  const { artist, artist_id } = album;
  if (artist && artist_id) {
    by.append(createButton(artist, "link", () => browse.visit("artist", artist_id)));
  }
  const facts = line(album.year, count(album.tracks, "track"), clock(album.duration_s));

  let disc = 0;
  /**
   * @param {Song} track
   * @param {number} place
   */
  function draw(track, place) {
    const row = trackRow(track, () => wishes.playAll(album, "now", place), {
      lead: create("span", String(track.number ?? ""), "aside number"),
      hint: line(track.artist !== artist && track.artist),
    });
    const before = disc;
    disc = track.disc ?? Math.max(before, 1);
    if (album.discs > 1 && disc !== before) row.prepend(create("h4", `Disc ${disc}`));
    return row;
  }

  const head = heading(browse, album, by, create("p", facts, "aside"));
  const later = async (/** @type {number} */ offset) => (await from(offset)).tracks;
  return [head, pagedList({ first: tracks, from: later, draw, classes: "items" })];
}
