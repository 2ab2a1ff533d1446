/**
 * The nearest number within the bounds. Where they cross, the least wins.
 * @type {(value: number, least: number, most: number) => number}
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
