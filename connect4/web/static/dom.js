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

let toastTimer;
export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = sentence(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), 4000);
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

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

/** Resolves to whether the dialog was closed with the button named `yes`. */
export function ask(question, yes, ...fields) {
  const no = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = h("p.row", {}, h("button.primary", { value: "yes" }, yes), no);
  const form = h("form.stack", { method: "dialog" }, h("h2", {}, question), fields, buttons);
  const dialog = h("dialog.card", { "aria-label": question }, form);
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

/** Keys for the whole view, unless a field or a dialog wants them. */
export function shortcuts(signal, handle) {
  const listener = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input, select, dialog")) return;
    if (handle(event)) event.preventDefault();
  };
  addEventListener("keydown", listener, { signal });
}

export function go(address) {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
