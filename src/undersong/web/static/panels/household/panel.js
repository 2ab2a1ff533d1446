/** The owner's list of accounts: adding and removing one, and setting its password. */

import { ask } from "../../session/api.js";
import { bindDialog, find, onSubmit, setText } from "../../view/dom.js";
import { attempt } from "../../view/messages.js";
import { refill, row, rowButton } from "../../view/rows.js";
import { count } from "../../view/words.js";
import { confirm } from "../confirm/panel.js";
import { toast } from "../menu/toast.js";

/** @typedef {{name: string, owner: boolean, devices: number}} Account */

/** By the number of accounts. */
const NEWS = [
  "The first account is yours, as the owner, and keeps your history.",
  "Once there is a second account, everybody must sign in, and so must you.",
  "Each account has its own music, rules and history. Only you change the library.",
];

export function bindHousehold() {
  const name = find("member-name", HTMLInputElement);
  const password = find("member-password", HTMLInputElement);

  /** @param {string} who The form sets this account's password or, with none, adds one. */
  function aimAt(who) {
    name.value = who;
    name.readOnly = Boolean(who);
    find("member-cancel", HTMLElement).hidden = !who;
    setText(find("member-title", HTMLElement), who ? "A new password" : "A new account");
    setText(find("member-verb", HTMLElement), who ? "Set the password" : "Add the account");
    if (!who) return;
    form.scrollIntoView({ block: "end" });
    password.focus();
  }

  /** @param {Account} account */
  function draw({ name, owner, devices }) {
    const where = devices ? `Signed in on ${count(devices, "device")}` : "Not signed in";
    if (owner) return row(name, `The owner · ${where}`);
    const text = "They are signed out, and cannot sign in again. Their history stays.";
    const question = { title: `Remove ${name}?`, text, verb: "Remove the account" };
    const controls = [
      rowButton("New password", `for ${name}`, () => aimAt(name)),
      rowButton("Sign out", name, () => show("accounts/sign-out", { name })),
      rowButton("Remove", name, () => confirm(question, () => show("accounts/remove", { name }))),
    ];
    return row(name, where, ...controls);
  }

  /**
   * @param {string} path
   * @param {object} [body]
   */
  async function show(path, body) {
    /** @type {Account[] | undefined} */
    const accounts = await attempt(ask(path, { body }));
    if (!accounts) return false;
    refill(find("household-list", HTMLElement), accounts.map(draw), name);
    setText(find("household-news", HTMLElement), NEWS[Math.min(accounts.length, 2)] ?? "");
    return true;
  }

  const form = onSubmit("member", async () => {
    const body = { name: name.value.trim(), password: password.value };
    if (!(await show(name.readOnly ? "accounts/password" : "accounts", body))) return;
    if (name.readOnly) toast(`The password of ${body.name} is changed.`);
    form.reset();
  });
  form.addEventListener("reset", () => aimAt(""));
  bindDialog("household", () => show("accounts")).addEventListener("close", () => form.reset());
}
