// Addresses that another device can open.

import { ask, button, chooser, h } from "./dom.js";
import { facts } from "./facts.js";
import { playPath } from "./server.js";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const COPIED_MS = 1500;
const WHERE_IT_OPENS = facts.token
  ? "Scan it, or open this address."
  : "This address works on this computer. For other devices, start the server with --lan.";

function addressOf(path, query = {}) {
  const better = LOOPBACK.includes(location.hostname) && facts.addresses[0];
  const address = new URL(path, better || location.origin);
  address.search = new URLSearchParams({ ...query, ...(facts.token && { token: facts.token }) });
  return address.href;
}

function qrCode(text) {
  const src = `/static/qr.svg?${new URLSearchParams({ text, token: facts.token })}`;
  return h("img.qr", { src, alt: "The address as a QR code" });
}

/** Only a secure page has the clipboard; a phone on the local network has not. */
export function copyButton(field) {
  const element = button("Copy", async () => {
    field.select();
    if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
    else if (!document.execCommand("copy")) return;
    element.textContent = "Copied";
    setTimeout(() => (element.textContent = "Copy"), COPIED_MS);
  });
  return element;
}

/** An address to copy, and on a network its QR code. `above` stands over the address. */
function addressCard(above) {
  const field = h("input", { readonly: true, "aria-label": WHERE_IT_OPENS });
  field.onfocus = () => field.select();
  const code = h("div.row", { hidden: !facts.token });
  const line = h("div.address", {}, field, copyButton(field));
  const where = h("small", { "aria-hidden": "true" }, WHERE_IT_OPENS);
  function show(address) {
    field.value = address;
    if (facts.token) code.replaceChildren(qrCode(address));
  }
  return { element: h("div.sharing", {}, h("div.stack", {}, above, line, where), code), show };
}

/** Shows the address of a view, with what another device needs to open it. */
export function shareView(title, path) {
  const { pathname, searchParams } = new URL(path, location.origin);
  const card = addressCard();
  card.show(addressOf(pathname, Object.fromEntries(searchParams)));
  return ask(title, "Done", card.element);
}

export function phoneCard() {
  if (!facts.token) return null;
  const words = [h("h2", {}, "On a phone"), h("p", {}, "Scan this to open the games there.")];
  return h("section.card.phone", {}, qrCode(addressOf("/")), h("div.stack", {}, words));
}

/** Whoever gives one of two seats away keeps the other. */
export async function invite(game, seats) {
  let seat = game.computer ? "none" : ({ both: "2", 1: "2", 2: "1" }[seats.mine()] ?? "none");
  const show = () => card.show(addressOf(playPath(game.id), { seat }));
  const onchange = ({ target }) => {
    seat = target.value;
    show();
  };
  const choices = seats.choices(game).filter(([choice]) => choice !== "both");
  const card = addressCard(chooser("To play as", "invited", choices, seat, onchange));
  show();
  const done = await ask("Invite someone", "Done", card.element);
  if (done && seats.mine() === "both" && seat !== "none") seats.choose(`${3 - seat}`);
}
