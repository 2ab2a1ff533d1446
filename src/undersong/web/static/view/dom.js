/** Small tools for views. Text reaches the page only through `setText`, so a tag is never markup. */

/** @typedef {(state: import("../session/state.js").State) => void} View */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new TypeError(`The page has no ${type.name} #${id}.`);
}

/**
 * Writing the same text again would drop a selection, and make a screen reader repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 * @param {string} classes
 */
export function create(tag, text = "", classes = "") {
  const element = document.createElement(tag);
  setText(element, text);
  if (classes) element.className = classes;
  return element;
}

/**
 * Write the server's sentences, in which backticks mark a command.
 * @template {Element} T
 * @param {T} element
 * @param {string} sentences
 */
export function setProse(element, sentences) {
  const pieces = sentences.split(/`(undersong [^`]+)`/);
  element.replaceChildren(...pieces.map((text, odd) => create(odd % 2 ? "code" : "span", text)));
  return element;
}

/**
 * @param {string} text
 * @param {string} classes
 * @param {() => void} act
 */
export function createButton(text, classes, act) {
  const button = create("button", text, classes);
  button.type = "button";
  button.addEventListener("click", () => act());
  return button;
}

/**
 * @param {string} id
 * @param {() => void} act
 */
export function onPress(id, act) {
  const button = find(id, HTMLButtonElement);
  button.addEventListener("click", () => act());
  return button;
}

/**
 * Take a form's submission in place of the browser. Another is ignored until `act` is done.
 * @param {string} id
 * @param {() => Promise<void>} act
 */
export function onSubmit(id, act) {
  const form = find(id, HTMLFormElement);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await act().finally(() => {
      form.ariaBusy = null;
    });
  });
  return form;
}

/**
 * The dialog of this id, which the button `id`-open opens. It gets a line of its own for errors.
 * @param {string} id
 * @param {() => void} onOpen
 */
export function bindDialog(id, onOpen = () => {}) {
  const dialog = find(id, HTMLDialogElement);
  const error = create("p", "", "error");
  error.role = "alert";
  dialog.querySelector("form")?.append(error);
  onPress(`${id}-open`, () => {
    setText(error, "");
    dialog.showModal();
    onOpen();
  });
  return dialog;
}

/** @param {string} id Of a dialog, which opens as it does at a press of its button. */
export function openDialog(id) {
  find(`${id}-open`, HTMLElement).click();
}

/**
 * Listen to a group of radio buttons. Gives the function that shows the server's value in them.
 * @param {string} id
 * @param {(value: string) => void} choose
 */
export function bindRadios(id, choose) {
  const radios = [...find(id, HTMLElement).querySelectorAll("input")];
  for (const radio of radios) radio.addEventListener("change", () => choose(radio.value));
  // A state already on its way must not undo a choice that the server has yet to hear.
  return whenChanged((/** @type {string} */ value) => {
    for (const radio of radios) radio.checked = radio.value === value;
  });
}

/**
 * Wrap `draw` so that it runs only when its argument differs from the last one.
 * @template T
 * @param {(value: T) => void} draw
 * @returns {(value: T) => void}
 */
export function whenChanged(draw) {
  /** @type {string | undefined} */
  let last;
  return (value) => {
    const key = JSON.stringify(value);
    if (key === last) return;
    last = key;
    draw(value);
  };
}
