/** Web storage, which throws where a browser's settings forbid it. The player works without. */

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 */
export function recall(area, key) {
  try {
    return window[area].getItem(`undersong.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {string} value
 */
export function remember(area, key, value) {
  try {
    window[area].setItem(`undersong.${key}`, value);
  } catch {
    // The value lasts as long as the page.
  }
}
