/** An artist, an album or a track as one item of a list. */

import { create, createButton } from "../../view/dom.js";
import { clock, count } from "../../view/words.js";
import { menuButton } from "../menu/panel.js";
import { thumbnail } from "./covers.js";

/** @import { Album, Artist, Song } from "./shapes.js" */

/** @param {(string | number | null | false)[]} facts Those that are known go on one line. */
export const line = (...facts) =>
  facts
    .filter(Boolean)
    // Isolated, so that a name written from the right does not reorder its neighbours.
    .map((fact) => `\u2068${fact}\u2069`)
    .join(" · ");

/**
 * @param {HTMLElement} lead
 * @param {string} name
 * @param {string} hint
 * @param {() => void} act
 */
function item(lead, name, hint, act) {
  const button = createButton("", "item", act);
  button.title = name;
  const words = create("span", "", "words");
  words.append(create("bdi", name, "one-line"), create("span", hint, "aside one-line"));
  button.append(lead, words);
  const row = create("li");
  row.append(button);
  return row;
}

/** @param {Album | Artist} many */
export function pictureOf(many) {
  const picture = thumbnail(many.cover, many.name, many.id);
  picture.classList.toggle("face", "albums" in many);
  return picture;
}

/**
 * @param {Artist} artist
 * @param {() => void} open
 */
export function artistRow(artist, open) {
  const facts = line(artist.albums && count(artist.albums, "album"), count(artist.tracks, "track"));
  const row = item(pictureOf(artist), artist.name, facts, open);
  row.append(menuButton(artist));
  return row;
}

/**
 * @param {Album} album
 * @param {() => void} open
 * @param {boolean} credited False on the artist's own page.
 */
export function albumTile(album, open, credited = true) {
  const by = credited && (album.artist ?? album.folder?.split("/").at(-2) ?? null);
  const facts = line(by, album.year, !by && count(album.tracks, "track"));
  const tile = item(pictureOf(album), album.name, facts, open);
  tile.append(menuButton(album));
  return tile;
}

/**
 * @param {Song} track
 * @param {() => void} play
 * @param {{lead?: HTMLElement, hint?: string}} look
 */
export function trackRow(track, play, { lead, hint = line(track.artist, track.album) } = {}) {
  const row = item(
    lead ?? thumbnail(track.id, track.album ?? track.name, track.album_id),
    track.name,
    hint,
    play,
  );
  row.firstElementChild?.append(create("span", clock(track.duration_s), "aside length"));
  row.append(menuButton(track));
  row.dataset.id = track.id;
  row.ariaCurrent = track.id === playing ? "true" : null;
  return row;
}

let playing = "";

/** @param {string} id Of the track whose rows stand out from now on. */
export function markPlaying(id) {
  playing = id;
  for (const row of document.querySelectorAll(".items > [data-id]")) {
    row.ariaCurrent = row.getAttribute("data-id") === id ? "true" : null;
  }
}
