// The one dialog, for whatever takes a while to read. It stays until the player dismisses it.

import { byId, el, fill } from "../dom.js";
import { hold, isHeard } from "./guard.js";
import { say } from "./page.js";

const UNDER_A_FINGER = 500;

const waiting = [];
let onDismissed;

export function showSheet(title, body, { dismiss = say("web_close"), onClose, actions } = {}) {
  const sheet = byId("sheet");
  const close = el("button.offer", { type: "button", onclick: () => isHeard() && sheet.close() }, dismiss);
  const heading = el("h2", { id: "sheet-title" }, title);
  const pages = el(".pages", { tabindex: 0, autofocus: true, role: "document" }, body);
  fill(sheet, heading, pages, el(".actions", {}, actions, close));
  onDismissed = onClose;
  sheet.showModal();
}

// For a sheet that nobody asked for: it waits its turn, and a tap on its way does not dismiss it.
export function interrupt(show) {
  if (byId("sheet").open) return waiting.push(show);
  hold(UNDER_A_FINGER);
  show();
}

byId("sheet").addEventListener("close", () => {
  onDismissed?.();
  hold(UNDER_A_FINGER / 2);
  if (waiting.length) interrupt(waiting.shift());
});
