/** What a tap on one part of a situation means for the whole. */

import { vocabulary } from "./vocabulary.js";

/** @import { Situation } from "./state.js" */

/** Focus cuts tracks short and holds back favourites, which no other activity asks for. */
const DESK_WORK = ["studying", "office"];

/**
 * The situation with these parts changed. With nothing left to suit, it is the default: focus.
 * @param {Situation} situation
 * @param {Partial<Situation>} parts
 * @returns {Situation}
 */
export function amended(situation, parts) {
  const whole = { ...situation, ...parts };
  if (whole.focus) return whole;
  const { focus, system, minutes, ...wishes } = whole;
  return { ...whole, focus: Object.values(wishes).every((x) => x === null), system: "default" };
}

/**
 * What changes with the activity, so that one tap is enough: what came with the old one goes.
 * @param {Situation} old
 * @param {string | null} activity
 * @returns {Partial<Situation>}
 */
export function turningTo(old, activity) {
  const agrees = !activity || DESK_WORK.includes(activity) || old.system === "fmr-3";
  return {
    activity,
    focus: old.focus && agrees,
    cadence: old.activity ? null : old.cadence,
    minutes: old.minutes === usualMinutes(old) ? null : old.minutes,
  };
}

/**
 * The timer that the activity has unless another is set, if it has one.
 * @param {Situation} situation
 */
export function usualMinutes({ activity }) {
  return new Map(Object.entries(vocabulary.usual_minutes)).get(activity ?? "");
}
