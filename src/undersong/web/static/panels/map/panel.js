/** The map of the library, on which the listener chooses a region to play from. */

import { clamp } from "../../clamp.js";
import { address, ask, obtain } from "../../session/api.js";
import {
  bindDialog,
  bindRadios,
  create,
  find,
  onPress,
  setText,
  whenChanged,
} from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { count } from "../../view/words.js";
import { pagedList } from "../browse/paging.js";
import { read } from "../browse/reading.js";
import { trackRow } from "../browse/rows.js";
import { Chart } from "./chart.js";
import { colourAt } from "./cloud.js";
import { bindGestures } from "./gestures.js";
import { bindTip } from "./tip.js";

/** @import { Player } from "../../player.js" */
/** @import { View } from "../../view/dom.js" */
/** @import { Page, Placed } from "../browse/shapes.js" */
/** @import { Wishes } from "../menu/wishes.js" */
/** @import { Point } from "./camera.js" */
/** @import { Plane } from "./cloud.js" */

const ZOOM_STEP = 1.6;
/** An arrow moves the region by this share of what is in sight. */
const ARROW_STEP = 0.04;
/** While a key is held or the slider dragged, the region's tracks are not asked for. */
const RESTED_MS = 60;
const [LISTED, LARGEST_RADIUS] = [20, 3];

/** @type {Record<Plane, Record<string, Point>>} What the colours mean, on each plane. */
const LEGENDS = {
  sound: { Happy: [0.6, 0.6], Tense: [-0.6, 0.6], Sad: [-0.6, -0.6], Calm: [0.6, -0.6] },
  mood: { Electric: [-0.7, 0], Acoustic: [0.7, 0] },
};

async function fetchPoints() {
  return new Int16Array(await (await obtain(address("map"))).arrayBuffer());
}

/** @param {Plane} plane */
function showLegend(plane) {
  const swatches = Object.entries(LEGENDS[plane]).map(([name, point]) => {
    const swatch = create("span", name);
    swatch.style.setProperty("--swatch", colourAt(point));
    return swatch;
  });
  const meaning = plane === "sound" ? "Mood:" : "Sound:";
  find("map-legend", HTMLElement).replaceChildren(meaning, ...swatches);
}

/**
 * @param {Player} player
 * @param {Wishes} wishes
 * @returns {View}
 */
export function mapView(player, wishes) {
  const canvas = find("map-canvas", HTMLCanvasElement);
  const size = find("map-size", HTMLInputElement);
  const chart = new Chart(canvas);
  const { camera } = chart;
  const nameAt = bindTip(chart);
  let points = new Int16Array();
  let timer = 0;

  const dialog = bindDialog("map", async () => {
    canvas.focus();
    const { region = null } = player.connection.state?.situation ?? {};
    const loaded = await attempt(Promise.all([fetchPoints(), ask("map/landmarks")]));
    if (!loaded) return;
    [points, chart.landmarks] = loaded;
    chart.region = region;
    lay(region?.plane ?? chart.plane);
    locate();
  });
  const showPlane = bindRadios("map-plane", (x) => lay(x === "mood" ? "mood" : "sound"));

  /** @param {Plane} plane */
  function lay(plane) {
    nameAt(null);
    chart.lay(points, plane);
    showPlane(plane);
    showLegend(plane);
    showRegion();
  }

  /** The region, if it is on the plane in sight. */
  const chosen = () => (chart.region?.plane === chart.plane ? chart.region : null);

  /** @param {Point} point */
  function choose([x, y]) {
    const radius = Math.min(size.valueAsNumber * camera.span, LARGEST_RADIUS);
    const rounded = (/** @type {number} */ value) => Number(value.toFixed(5));
    const [across, up] = [rounded(clamp(x, -1, 1)), rounded(clamp(y, -1, 1))];
    chart.region = { plane: chart.plane, x: across, y: up, radius: rounded(radius) };
    chart.redraw();
    clearTimeout(timer);
    timer = setTimeout(showRegion, RESTED_MS);
  }

  /** @param {Point} steps */
  function move([right, up]) {
    const [{ x, y }, step] = [chosen() ?? camera, chosen() ? ARROW_STEP * camera.span : 0];
    /** @type {Point} */
    const point = [x + right * step, y + up * step];
    if (!camera.sees(point)) camera.centre(point);
    nameAt(null);
    choose(point);
  }

  async function showRegion() {
    const region = chosen();
    /** @type {(offset: number) => Promise<Page<Placed>>} */
    const from = (offset) => read("map/tracks", { ...region, offset, limit: LISTED });
    const first = region && (await attempt(from(0)));
    if (region !== chosen()) return;
    const invitation = chart.cloud.size ? "Choose a region to play from." : "No tracks yet.";
    const news = first ? `${count(first.total, "track")} here` : invitation;
    setText(find("map-news", HTMLElement), news);
    find("map-choice", HTMLElement).hidden = !first;
    const draw = (/** @type {Placed} */ { track }) =>
      trackRow(track, () => wishes.play(track, "now"));
    const list = find("map-tracks", HTMLElement);
    list.replaceChildren(first ? pagedList({ first, from, draw, classes: "items" }) : "");
    list.scrollTop = 0;
    showButtons();
  }

  function showButtons() {
    const heard = player.connection.state?.situation.region;
    const playing = JSON.stringify(heard) === JSON.stringify(chart.region);
    const focused = [play, leave].some((button) => button === document.activeElement);
    [play.hidden, leave.hidden] = [playing, !playing];
    if (focused) (playing ? leave : play).focus();
  }

  /** The playing track's points, which are asked for only while the map is open. */
  async function locate() {
    const id = dialog.open && player.connection.state?.now?.track.id;
    const placed = id ? await ask(`tracks/${id}/place`).catch(() => null) : null;
    if (id && id !== player.connection.state?.now?.track.id) return;
    chart.playing = placed;
    seek.disabled = !placed;
    chart.redraw();
  }

  /** @param {number} factor */
  function zoom(factor) {
    const region = chosen();
    const seen = region && camera.sees([region.x, region.y]);
    camera.zoom(factor, seen ? camera.toScreen([region.x, region.y]) : undefined);
    nameAt(null);
    chart.redraw();
  }

  /** @param {number} steps */
  function resize(steps) {
    size.stepUp(steps);
    move([0, 0]);
  }

  const play = onPress("map-play", () => chosen() && wishes.head(() => ({ region: chosen() })));
  const leave = onPress("map-leave", () => player.change(() => ({ region: null })));
  const seek = onPress("map-find", () => {
    const point = chart.playing?.[chart.plane];
    if (!point) return;
    camera.centre(point);
    nameAt(camera.toScreen(point));
    choose(point);
  });
  onPress("map-in", () => zoom(ZOOM_STEP));
  onPress("map-out", () => zoom(1 / ZOOM_STEP));
  size.addEventListener("input", () => move([0, 0]));
  bindGestures(canvas, chart, {
    onHover: nameAt,
    onTap: (pixel) => choose(nameAt(pixel) ?? camera.toPlane(pixel)),
  });

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => move([-1, 0]),
    ArrowRight: () => move([1, 0]),
    ArrowUp: () => move([0, 1]),
    ArrowDown: () => move([0, -1]),
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    "[": () => resize(-2),
    "]": () => resize(2),
    Home: () => chart.fit(),
    Enter: () => play.click(),
  };
  canvas.addEventListener("keydown", (event) => {
    const act = keys[event.key];
    // AltGr, which some keyboards need for brackets, comes with Ctrl on Windows.
    if (!act || event.metaKey || event.ctrlKey !== event.altKey) return;
    event.preventDefault();
    act();
  });

  const follow = whenChanged(locate);
  return ({ now }) => {
    follow(now?.track.id);
    showButtons();
  };
}
