/** The focus report, which opens over the player while the music goes on. */

import { getReport, Refusal } from "../session/api.js";
import { bindDialog, create, find, onPress, setText } from "./dom.js";

/** @import { Part, Table } from "../session/state.js" */

/** @param {Table} table */
function drawTable({ caption, rows }) {
  const table = document.createElement("table");
  setText(table.createCaption(), caption);
  rows.forEach((texts, down) => {
    const cells = texts.map((text, across) => {
      const cell = create(down && across ? "td" : "th", text);
      if (!(down && across)) cell.setAttribute("scope", down ? "row" : "col");
      cell.classList.toggle("none", text === "0");
      return cell;
    });
    table.insertRow().append(...cells);
  });
  return table;
}

/** @param {Part} part */
function drawPart({ name, title, text, tables, chart }) {
  const section = create("section");
  section.id = `report-${name}`;
  section.classList.toggle("waiting", !tables.length);
  section.append(create("h3", title), create("p", text));

  const numbers = create(chart ? "details" : "div");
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

export function bindReport() {
  const news = find("report-news", HTMLElement);
  const parts = find("report-parts", HTMLElement);
  let reading = new AbortController();

  bindDialog("report");
  onPress("report-open", async () => {
    reading.abort();
    reading = new AbortController();
    const { signal } = reading;
    parts.replaceChildren();
    setText(news, "Working it out…");
    try {
      const report = await getReport(signal);
      const readyFirst = report.parts.toSorted((a, b) => +!a.tables.length - +!b.tables.length);
      parts.replaceChildren(...readyFirst.map(drawPart));
      setText(news, report.window);
    } catch (error) {
      if (signal.aborted) return;
      setText(news, error instanceof Refusal ? error.message : "Undersong is not answering.");
    }
  });
}
