// Builds elements. Text only ever goes in as text nodes, so a name cannot become markup.

/** h("button.big", {onclick}, "Start"). An attribute that is false or null is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const range = (count, first = 0) => Array.from({ length: count }, (_, n) => first + n);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Say something to a screen reader. */
export function announce(text) {
  const announcer = document.getElementById("announcer");
  announcer.append(h("p", {}, text));
  if (announcer.children.length > 4) announcer.firstChild.remove();
}

const toastLine = document.getElementById("toast");
let toastTimer;

/** Under a board it takes the place of the advice, and so covers nothing. */
export function toast(text) {
  const advice = document.querySelector(".play > .advice");
  if (!advice) document.body.append(toastLine);
  else if (advice.previousSibling !== toastLine) advice.before(toastLine);
  toastLine.textContent = sentence(text);
  toastLine.scrollIntoView({ block: "nearest" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toastLine.textContent = ""), 4000);
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** It takes no click while its action runs, and shows what that throws. */
export function button(label, action, classes = "") {
  let busy = false;
  async function onclick() {
    if (busy) return;
    busy = true;
    try {
      await action();
    } catch (error) {
      toast(error.message);
    }
    busy = false;
  }
  return h(`button${classes}`, { type: "button", onclick }, label);
}

export const unreachable = (retry) =>
  h("p.row", {}, "The board cannot be reached.", button("Try again", retry));

/** Why long work has failed. Only the server's own refusals have a name of their own. */
export const failure = (error, retry) =>
  ["Error", "BoardAway"].includes(error.name) ? unreachable(retry) : `${sentence(error.message)}.`;

/** Replaces an element's children. The focus stays on its control, or on the likeness of that. */
export function refill(parent, children) {
  const same = (child, n) => child === parent.children[n];
  if (children.length === parent.children.length && children.every(same)) return;
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...children);
  if (!focused) return;
  const key = (control) => control.href || control.value || control.textContent;
  const controls = [...parent.querySelectorAll("a, button, input")];
  const likeness = controls.find((control) => key(control) === key(focused));
  (likeness ?? document.querySelector("main")).focus({ preventScroll: true });
}

/** A row of radio buttons. `choices` are [value, label] pairs. */
export function chooser(legend, name, choices, chosen, onchange) {
  const radio = ([value, label]) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name, value, checked: value === chosen }),
      h("span", {}, label),
    );
  return h("fieldset.chooser", { onchange }, h("legend", {}, legend), choices.map(radio));
}

/**
 * Resolves to whether the dialog was closed with the button named `yes`.
 * The focus starts on a field, or else on Cancel, so that a second Enter agrees to nothing.
 */
export function ask(question, yes, ...fields) {
  const no = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = h("p.row.answers", {}, h("button.primary", { value: "yes" }, yes), no);
  const form = h("form.stack", { method: "dialog" }, h("h2", {}, question), fields, buttons);
  const dialog = h("dialog.card", { "aria-label": question }, form);
  no.autofocus = !form.querySelector("input");
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
