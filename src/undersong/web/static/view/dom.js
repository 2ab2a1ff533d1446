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
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} text
 */
export function create(tag, text = "") {
  const element = document.createElement(tag);
  setText(element, text);
  return element;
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
 * The dialog of this id, which the button `id`-open opens.
 * @param {string} id
 */
export function bindDialog(id) {
  const dialog = find(id, HTMLDialogElement);
  onPress(`${id}-open`, () => dialog.showModal());
  return dialog;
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
