/** What the server says about a session. It owns all of it; the page only asks for changes. */

/**
 * @typedef {object} Track
 * @property {string} id
 * @property {string | null} title
 * @property {string | null} artist
 * @property {string | null} album
 * @property {number | null} year
 * @property {string} path
 * @property {number} duration_s
 * @property {[number, number][] | null} choruses
 */

/**
 * One turn of a track. Every press names its entry, so a late one cannot land on the next track.
 * @typedef {object} Entry
 * @property {string} id
 * @property {Track} track
 * @property {number} start_s
 * @property {number} end_s Where the next entry starts, and this one begins to fade.
 * @property {number} fade_s
 * @property {boolean} abridged
 * @property {boolean} kept
 * @property {number} gain_db
 * @property {string[]} why
 */

/**
 * @typedef {object} Scan
 * @property {"listing" | "reading" | "analysing"} phase
 * @property {boolean} paused
 * @property {number} done
 * @property {number} total
 * @property {number | null} left_s
 */

/** @typedef {"high" | "low" | null} Concentration */

/** @typedef {"default" | "fmr-1" | "fmr-2" | "fmr-3" | "calibration"} System */

/** @typedef {{name: string, working: boolean, detail: string}} Source */

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {{focus: boolean, system: System, like: {id: string, name: string} | null}} situation
 * @property {Entry | null} now
 * @property {Entry[]} coming
 * @property {boolean} paused
 * @property {number} position_s
 * @property {number} heard_s
 * @property {number} seeks Grows with every seek, which tells the output to go to `position_s`.
 * @property {boolean} whole
 * @property {boolean} whole_pinned Whether `whole` is the listener's choice.
 * @property {Concentration} concentration
 * @property {boolean} concentration_stated Whether it is the listener's word, and not sensed.
 * @property {boolean} away
 * @property {{entry: string, name: string, preference: boolean} | null} question
 * @property {{on: boolean, offer: string | null, timer_minutes: number | null}} break
 * @property {boolean} at_work
 * @property {{on: boolean, elsewhere: boolean, proxy_port: number | null, sources: Source[]}} sensing
 * @property {string | null} output The one client that may make sound.
 * @property {{playable: number, scan: Scan | null, notices: string[]}} library
 */

/**
 * The first row heads the columns, and each row's first cell heads that row.
 * @typedef {{caption: string, rows: string[][]}} Table
 */

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {string} title
 * @property {string} text What was found, or with no tables, what is needed.
 * @property {Table[]} tables
 * @property {string | null} chart The tables again, as SVG.
 */

/** @typedef {{window: string, parts: Part[]}} Report */

/**
 * Favourites are a break already, and calibration takes none.
 * @param {State} state
 */
export function hasBreaks({ situation: { focus, system } }) {
  return focus && system !== "fmr-3" && system !== "calibration";
}
