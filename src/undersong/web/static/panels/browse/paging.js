/** Lists that fetch their later parts only when the listener gets there. */

import { create, createButton } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";

/** @import { Page } from "./shapes.js" */

const nearing = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting && target instanceof HTMLElement) target.click();
  }
});

/**
 * @template T
 * @param {object} list
 * @param {Page<T>} list.first
 * @param {(offset: number) => Promise<Page<T>>} list.from
 * @param {(item: T, place: number) => HTMLElement} list.draw
 * @param {string} list.classes
 * @param {boolean} [list.endless] Whether it grows unasked, as suits the last thing on a page.
 */
export function pagedList({ first, from, draw, classes, endless = true }) {
  const list = create("ul", "", classes);
  const more = createButton("Show more", "outlined show-more", async () => {
    if (more.ariaBusy) return;
    more.ariaBusy = "true";
    const [page, shown] = [await attempt(from(list.childElementCount)), list.childElementCount];
    const pressed = document.activeElement === more;
    more.ariaBusy = null;
    if (page) add(page);
    if (pressed) list.children[shown]?.querySelector("button")?.focus();
  });

  /** @param {Page<T>} page */
  function add({ total, items }) {
    const shown = list.childElementCount;
    list.append(...items.map((item, place) => draw(item, shown + place)));
    more.hidden = !items.length || list.childElementCount >= total;
    // Watching afresh reports it again if it is still in sight.
    nearing.unobserve(more);
    if (endless && !more.hidden) nearing.observe(more);
  }

  add(first);
  const whole = create("div");
  whole.append(list, more);
  return whole;
}
