/** Dragging a row of a list to another place, by mouse, pen or finger. */

import { clamp } from "../../clamp.js";

/** A press that moves less than this is a tap. */
const SLOP_PX = 4;
/** Within this of the list's edge, it scrolls by so much with every frame. */
const [EDGE_PX, SCROLL_PX] = [32, 8];

/** @param {HTMLElement} list */
function scrollerOf(list) {
  return list.scrollHeight > list.clientHeight ? list : (list.closest("dialog") ?? list);
}

/**
 * Follow the pointer until it is lifted. Resolves to the row's new place, or null if not dragged.
 * @param {PointerEvent} press
 * @param {HTMLLIElement} row
 * @param {HTMLElement} list
 * @returns {Promise<number | null>}
 */
export function drag(press, row, list) {
  const rows = [...list.querySelectorAll("li")];
  const from = rows.indexOf(row);
  const scroller = scrollerOf(list);
  const start = press.clientY + scroller.scrollTop;
  const height = row.offsetHeight;
  const listening = new AbortController();
  let [pointer, to, lifted] = [press.clientY, from, false];

  function follow() {
    if (listening.signal.aborted) return;
    requestAnimationFrame(follow);
    const { top, bottom } = scroller.getBoundingClientRect();
    const push = +(pointer > bottom - EDGE_PX) - +(pointer < top + EDGE_PX);
    if (lifted) scroller.scrollTop += SCROLL_PX * push;
    place();
  }

  function place() {
    const moved = pointer + scroller.scrollTop - start;
    lifted ||= Math.abs(moved) > SLOP_PX;
    if (!lifted) return;
    const shift = clamp(moved, -from * height, (rows.length - 1 - from) * height);
    to = from + Math.round(shift / height);
    row.classList.add("lifted");
    rows.forEach((other, index) => {
      const gives = +(to <= index && index < from) - +(from < index && index <= to);
      other.style.translate = `0 ${other === row ? shift : gives * height}px`;
    });
  }

  return new Promise((resolve) => {
    /** @param {boolean} dropped */
    function end(dropped) {
      listening.abort();
      row.classList.remove("lifted");
      for (const other of rows) other.style.translate = "";
      resolve(dropped && lifted ? to : null);
    }
    const { signal } = listening;
    const track = (/** @type {PointerEvent} */ event) => {
      pointer = event.clientY;
      place();
    };
    addEventListener("pointermove", track, { signal });
    addEventListener("pointerup", () => end(true), { signal });
    addEventListener("pointercancel", () => end(false), { signal });
    follow();
  });
}
