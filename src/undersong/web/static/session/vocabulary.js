/** The names and limits that the server writes into the page, so that each is stated once. */

/** @import { Feeling } from "./state.js" */

/**
 * @type {{
 *   emotions: Record<string, Feeling>,
 *   activities: string[],
 *   weathers: string[],
 *   formats: string[],
 *   limits: Record<"cadence" | "familiar" | "minutes" | "tracks" | "spacing", [number, number]>,
 *   piece_s: number,
 *   usual_minutes: Record<string, number>,
 * }}
 */
export const vocabulary = JSON.parse(document.getElementById("vocabulary")?.textContent ?? "");
