/** The name of the track under the pointer or the finger. */

import { find, setText } from "../../view/dom.js";
import { read } from "../browse/reading.js";

/** @import { Page, Placed } from "../browse/shapes.js" */
/** @import { Point } from "./camera.js" */
/** @import { Chart } from "./chart.js" */

const REACH_PX = 14;
const ASIDE_PX = 12;
/** A pointer that is only passing asks the server nothing. */
const RESTED_MS = 40;
/** The server finds the track by its point, which came rounded to 1 in 32,767. */
const ROUNDING = 1e-4;

/**
 * Gives the function that names the dot nearest to a pixel, and returns its point.
 * @param {Chart} chart
 */
export function bindTip(chart) {
  const tip = find("map-tip", HTMLElement);
  let timer = 0;

  /** @param {Point} point */
  async function name(point) {
    const [{ camera, plane }, [x, y]] = [chart, point];
    /** @type {Page<Placed> | null} */
    const page = await read("map/tracks", { plane, x, y, radius: ROUNDING, limit: 1 }).catch(
      () => null,
    );
    const track = page?.items[0]?.track;
    if (!track || chart.hovered !== point) return;
    setText(find("map-tip-name", HTMLElement), track.name);
    setText(find("map-tip-by", HTMLElement), track.artist ?? "");
    tip.hidden = false;
    const [left, top] = camera.toScreen(point);
    const shift = (/** @type {boolean} */ back) =>
      back ? `calc(-100% - ${ASIDE_PX}px)` : `${ASIDE_PX}px`;
    tip.style.inset = "0 auto auto 0";
    tip.style.translate = `${left}px ${top}px`;
    tip.style.transform = `translate(${shift(left > camera.width / 2)}, ${shift(top > camera.height / 2)})`;
  }

  return (/** @type {Point | null} */ pixel) => {
    const { camera, cloud } = chart;
    const point = pixel && cloud.nearest(camera.toPlane(pixel), REACH_PX / camera.scale);
    if (String(point) === String(chart.hovered)) return point;
    chart.hovered = point;
    tip.hidden = true;
    clearTimeout(timer);
    if (point) timer = setTimeout(name, RESTED_MS, point);
    chart.redraw();
    return point;
  };
}
