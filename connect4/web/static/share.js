// Addresses that another device can open.

import { ask, button, chooser, h } from "./dom.js";
import { facts } from "./facts.js";
import { seatAt, seatChoices, sit } from "./seats.js";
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

/** Shows the address of a view, with what another device needs to open it. */
export function shareView(title, path) {
  const { pathname, searchParams } = new URL(path, location.origin);
  const value = addressOf(pathname, Object.fromEntries(searchParams));
  const field = h("input", { value, readonly: true, onfocus: () => field.select() });
  const code = facts.token && h("div.row", {}, qrCode(value));
  return ask(title, "Done", code, h("label.field", {}, WHERE_IT_OPENS, field), copyButton(field));
}

export function phoneCard() {
  if (!facts.token) return null;
  const words = [h("h2", {}, "On a phone"), h("p", {}, "Scan this to open the games there.")];
  return h("section.card.phone", {}, qrCode(addressOf("/")), h("div.stack", {}, words));
}

/** Whoever gives one of two seats away keeps the other. */
export async function invite(game) {
  const mine = seatAt(game);
  let seat = game.computer ? "none" : mine === "2" ? "1" : "2";
  const field = h("input", { readonly: true, onfocus: () => field.select() });
  const code = h("div.row", { hidden: !facts.token });
  const update = (event) => {
    seat = event?.target.value ?? seat;
    field.value = addressOf(playPath(game.id), { seat });
    if (facts.token) code.replaceChildren(qrCode(field.value));
  };
  update();
  const done = await ask(
    "Invite someone",
    "Done",
    chooser("To play as", "invited", seatChoices(game), seat, update),
    code,
    h("label.field", {}, WHERE_IT_OPENS, field),
    copyButton(field),
  );
  if (seatAt(game) !== "both" || seat === "none") return;
  // Without Done, the address may have been passed on all the same.
  sit(game.id, done ? `${3 - seat}` : "undecided");
}
