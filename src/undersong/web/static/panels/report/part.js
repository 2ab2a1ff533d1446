/** One part of a report: its words, its chart and its tables. */

import { create, setProse, setText } from "../../view/dom.js";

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

/** A row of more columns or characters than these needs the dialog's whole width. */
const NARROW_COLUMNS = 6;
const NARROW_ROW = 120;
/** A cell of more characters than this may break anywhere, as a long title must. */
const LONG_CELL = 18;

/**
 * Whether a column holds words, which are read from the left and may wrap, and not figures.
 * @param {string[][]} rows
 * @param {number} across
 */
function holdsWords([, ...rows], across) {
  const wordy = rows.filter((row) => /^[^\d+−-].*\p{L}/u.test(row[across] ?? ""));
  return across === 0 || 2 * wordy.length > rows.length;
}

/** @param {Table} table */
function isWide({ rows }) {
  return rows.some((row) => row.length > NARROW_COLUMNS || row.join("").length > NARROW_ROW);
}

/** @param {Table} table */
function drawTable({ caption, rows }) {
  const table = create("table");
  const words = rows[0]?.map((_, across) => holdsWords(rows, across)) ?? [];
  setText(table.createCaption(), caption);
  rows.forEach((texts, down) => {
    const cells = texts.map((text, across) => {
      const cell = create(down && across ? "td" : "th", text, words[across] ? "words" : "");
      if (!(down && across)) cell.scope = down ? "row" : "col";
      cell.classList.toggle("none", text === "0");
      cell.classList.toggle("long", text.length > LONG_CELL);
      return cell;
    });
    table.insertRow().append(...cells);
  });
  // Where it is too wide it scrolls by itself, and the words around it stay put.
  const frame = create("div", "", "scrolling");
  frame.append(table);
  return frame;
}

/** @param {Part} part */
export function drawPart({ title, text, tables, chart }) {
  const section = create("section");
  const wide = tables.some(isWide);
  section.classList.toggle("waiting", !tables.length);
  section.classList.toggle("wide", !chart && (wide || tables.length > 1));
  section.append(create("h3", title), setProse(create("p"), text));

  const numbers = chart ? create("details") : create("div", "", wide ? "" : "abreast");
  if (chart) {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(chart)}`;
    image.alt = `${title}, as a chart. Its numbers follow.`;
    section.append(image);
    numbers.append(create("summary", "The numbers"));
  }
  numbers.append(...tables.map(drawTable));
  section.append(numbers);
  return section;
}
