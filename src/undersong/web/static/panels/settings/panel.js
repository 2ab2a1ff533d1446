/** The library's folders and exclusions, the theme, and the ways to the other settings. */

import { ask } from "../../session/api.js";
import { me } from "../../session/me.js";
import { recall, remember } from "../../storage.js";
import {
  bindDialog,
  bindRadios,
  find,
  onPress,
  onSubmit,
  openDialog,
  setText,
  whenChanged,
} from "../../view/dom.js";
import { describeScan } from "../../view/library.js";
import { attempt } from "../../view/messages.js";
import { refill, row, rowButton } from "../../view/rows.js";
import { count } from "../../view/words.js";
import { toast } from "../menu/toast.js";
import { bindErasing } from "./erasing.js";
import { bindUpload } from "./upload.js";

/** @import { View } from "../../view/dom.js" */
/** @import { Welcome } from "../welcome/panel.js" */

/** @typedef {{path: string, reachable: boolean, trouble: string | null, files: number}} Folder */
/** @typedef {{folders: Folder[], exclusions: string[]}} Folders */

export function followTheme() {
  const showChoice = bindRadios("theme", (theme) => {
    remember("localStorage", "theme", theme);
    apply(theme);
  });
  /** @param {string} theme */
  function apply(theme) {
    document.documentElement.dataset.theme = theme;
    showChoice(theme);
  }
  const load = () => apply(recall("localStorage", "theme") ?? "");
  addEventListener("storage", load);
  load();
}

/**
 * @param {Welcome} welcome
 * @returns {View}
 */
export function settingsView(welcome) {
  const pattern = find("exclusion", HTMLInputElement);
  const add = onPress("folders-add", () => welcome.addFolder(read));

  /** @param {Folder} folder */
  function drawFolder({ path, reachable, trouble, files }) {
    const forget = rowButton("Forget", path, async () => {
      if (!(await change("forget", { path }))) return;
      toast("Forgotten. Its files and history stay.", () => change("add", { path }));
    });
    return row(path, reachable ? count(files, "file") : (trouble ?? "Offline"), forget);
  }

  /** @param {Folders} known */
  function draw({ folders, exclusions }) {
    const leftOut = exclusions.map((text) => {
      const include = rowButton("Include", text, () => change("include", { pattern: text }));
      return row(text, "", include);
    });
    refill(find("folders-list", HTMLElement), folders.map(drawFolder), add);
    refill(find("exclusions-list", HTMLElement), leftOut, pattern);
  }
  const show = whenChanged(draw);

  /**
   * @param {string} action
   * @param {object} body
   */
  async function change(action, body) {
    const known = await attempt(ask(`folders/${action}`, { body }));
    if (known) show(known);
    return known;
  }

  /** If the server is away, the page says so itself. */
  const read = () => me.owner && ask("folders").then(show, () => {});
  function readIfOpen() {
    if (dialog.open) read();
  }

  const dialog = bindDialog("settings", read);
  onPress("folders-rescan", () => change("rescan", {}));
  onSubmit("exclusion-new", async () => {
    if (await change("exclude", { pattern: pattern.value })) pattern.value = "";
  });
  onPress("settings-rules", () => openDialog("rules"));
  onPress("settings-places", () => openDialog("weather"));
  bindUpload();
  bindErasing();

  const followLibrary = whenChanged(readIfOpen);
  return ({ library: { playable, scan, notices, demo } }) => {
    // What went into the demo would not follow the listener to their own library.
    for (const id of ["upload", "elsewhere"]) find(id, HTMLElement).hidden = demo;
    const news = scan ? describeScan(scan) : `${count(playable, "track")} ready`;
    setText(find("folders-scan", HTMLElement), news);
    followLibrary([playable, scan?.phase, notices]);
  };
}
