/** The one menu of things to do with a track, an album or an artist, for any row of any panel. */

import { clamp } from "../../clamp.js";
import { create, createButton, find, setText } from "../../view/dom.js";
import { forMany, forTrack } from "./items.js";

/** @import { Browse } from "../browse/panel.js" */
/** @import { Album, Artist } from "../browse/shapes.js" */
/** @import { Item, Track } from "./items.js" */
/** @import { Wishes } from "./wishes.js" */

/** @typedef {Track | Album | Artist} Subject */

const MARGIN_PX = 8;

/** @type {(subject: Subject) => Item[][]} */
let itemsFor = () => [];

/** @param {Subject} subject */
export function menuButton(subject) {
  const button = createButton("", "round more-button", () => openMenu(subject, button));
  button.ariaLabel = `More for ${subject.name}`;
  button.ariaHasPopup = "menu";
  return button;
}

/**
 * @param {Subject} subject
 * @param {Element} anchor The menu opens beside it.
 */
function openMenu(subject, anchor) {
  const menu = find("menu", HTMLDialogElement);
  setText(find("menu-name", HTMLElement), subject.name);
  setText(find("menu-by", HTMLElement), ("artist" in subject && subject.artist) || "");

  /** @param {Item} item */
  function draw([label, act]) {
    const button = createButton(label, "", () => {
      menu.close();
      act();
    });
    button.role = "menuitem";
    return button;
  }
  const groups = itemsFor(subject).flatMap((group) => [create("hr"), ...group.map(draw)]);
  find("menu-items", HTMLElement).replaceChildren(...groups);
  menu.showModal();

  const { right, bottom } = anchor.getBoundingClientRect();
  const within = (/** @type {number} */ wanted, /** @type {number} */ most) =>
    `${clamp(wanted, MARGIN_PX, most - MARGIN_PX)}px`;
  menu.style.setProperty("--left", within(right - menu.offsetWidth, innerWidth - menu.offsetWidth));
  menu.style.setProperty("--top", within(bottom, innerHeight - menu.offsetHeight));
}

/**
 * Move the focus along these elements with the up and down arrows, round and round.
 * @param {KeyboardEvent} event
 * @param {HTMLElement[]} stops
 */
export function followArrows(event, stops) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const place = event.target instanceof HTMLElement ? stops.indexOf(event.target) : -1;
  if (!step || place < 0 || event.isComposing) return;
  event.preventDefault();
  stops.at((place + step) % stops.length)?.focus();
}

/**
 * @param {Wishes} wishes
 * @param {Browse} browse
 */
export function bindMenu(wishes, browse) {
  const menu = find("menu", HTMLDialogElement);
  menu.addEventListener("keydown", (event) => {
    followArrows(event, [...menu.querySelectorAll("button")]);
  });

  itemsFor = (subject) =>
    ("cover" in subject ? forMany(subject, wishes) : forTrack(subject, wishes, browse))
      .map((group) => group.filter((item) => Array.isArray(item)))
      .filter((group) => group.length);
}
