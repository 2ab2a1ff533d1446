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

/**
 * Let a field take only what the server would.
 * @param {HTMLInputElement} field
 * @param {keyof typeof vocabulary.limits} amount
 */
export function limit(field, amount) {
  [field.min = "", field.max = ""] = vocabulary.limits[amount].map(String);
}
