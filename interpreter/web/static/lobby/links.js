// Links to give to friends: where they lead, a button that copies one, and its QR code.

import { el, fill } from "../dom.js";
import { ask } from "./server.js";
import { say } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 4;
const COPIED = 2000;

const codes = new Map();

const isHere = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

// `shared` is where other machines reach the server. A proxy's address is good as it is.
export const reachesFriends = (shared) => !isHere || Boolean(shared);
export const linkTo = (path, shared) => `${(isHere && shared) || location.origin}${path}`;

export function copyable(href, label) {
  const field = el("input", { type: "text", readonly: true, value: href, "aria-label": label, onfocus: () => field.select() });
  const button = el("button.offer.plain", { type: "button", "aria-live": "polite", onclick: copy }, say("copy"));
  async function copy() {
    field.select();
    // The newer way is closed to a page that comes over plain HTTP.
    const copied = document.execCommand("copy");
    button.focus();
    if (!copied) await navigator.clipboard.writeText(href);
    fill(button, say("copied"));
    setTimeout(() => fill(button, say("copy")), COPIED);
  }
  return el(".copyable", {}, field, button);
}

export function invitation(token, shared) {
  const href = linkTo(`/join/${token}`, shared);
  const reaches = reachesFriends(shared);
  return el(
    ".invitation",
    { "data-key": "invitation" },
    reaches && qrCode(href),
    el(
      "div",
      {},
      el("h3", {}, say("invitation")),
      el("p.hint", {}, say(reaches ? "invite" : "local")),
      copyable(href, say("invitation")),
    ),
  );
}

function qrCode(text) {
  const svg = document.createElementNS(SVG, "svg");
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  if (!codes.has(text)) codes.set(text, ask("code", { text }));
  const draw = (rows) => {
    const size = rows.length + 2 * MARGIN;
    const squares = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
    svg.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${size} ${size}`);
    path.setAttribute("d", squares.join(""));
  };
  codes.get(text).then(draw, () => codes.delete(text));
  return el(".code", { role: "img", "aria-label": say("code") }, svg);
}
