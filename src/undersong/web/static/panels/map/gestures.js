/** Dragging, pinching, scrolling, tapping and hovering, by a mouse or by fingers. */

/** @import { Point } from "./camera.js" */
/** @import { Chart } from "./chart.js" */

/** A press that wanders no further is a tap. */
const TAP_PX = 6;
/** One notch of a wheel is 100 pixels or 3 lines, and a pinch on a trackpad sends far less. */
const [ZOOM_A_PIXEL, PIXELS_A_LINE, PINCH_GAIN] = [0.0025, 33, 4];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Chart} chart
 * @param {{onTap(pixel: Point): void, onHover(pixel: Point | null): void}} listeners
 */
export function bindGestures(canvas, chart, { onTap, onHover }) {
  /** @type {Map<number, Point>} */
  const held = new Map();
  let wandered = 0;

  /** @type {(event: MouseEvent) => Point} */
  const pixelOf = ({ offsetX, offsetY }) => [offsetX, offsetY];

  /** The middle of the first two fingers, and how far apart they are. */
  function grip() {
    const [[x, y] = [0, 0], [otherX, otherY] = [x, y]] = held.values();
    /** @type {Point} */
    const middle = [(x + otherX) / 2, (y + otherY) / 2];
    return { middle, apart: Math.hypot(x - otherX, y - otherY) };
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    wandered = held.size ? Number.POSITIVE_INFINITY : 0;
    held.set(event.pointerId, pixelOf(event));
    canvas.setPointerCapture(event.pointerId);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!held.has(event.pointerId)) return onHover(pixelOf(event));
    const before = grip();
    held.set(event.pointerId, pixelOf(event));
    const { middle, apart } = grip();
    /** @type {Point} */
    const moved = [middle[0] - before.middle[0], middle[1] - before.middle[1]];
    wandered += Math.hypot(...moved);
    chart.camera.pan(moved);
    if (apart && before.apart) chart.camera.zoom(apart / before.apart, middle);
    onHover(null);
    chart.redraw();
  });

  canvas.addEventListener("pointerup", (event) => {
    if (held.delete(event.pointerId) && wandered <= TAP_PX) onTap(pixelOf(event));
  });
  canvas.addEventListener("pointercancel", ({ pointerId }) => held.delete(pointerId));
  canvas.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType !== "touch") onHover(null);
  });

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const gain = (event.deltaMode ? PIXELS_A_LINE : 1) * (event.ctrlKey ? PINCH_GAIN : 1);
    chart.camera.zoom(Math.exp(-ZOOM_A_PIXEL * gain * event.deltaY), pixelOf(event));
    onHover(null);
    chart.redraw();
  });
}
