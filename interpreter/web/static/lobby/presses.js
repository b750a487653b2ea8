// Buttons that send a command. A double click is one press, whatever lies under its second half.

import { el, fill } from "../dom.js";
import { capital } from "./words.js";

const BOUNCE = 500;

let busy = false;
let quietUntil = 0;

export async function once(work) {
  if (busy || performance.now() < quietUntil) return;
  busy = true;
  quietUntil = performance.now() + BOUNCE;
  document.body.classList.add("busy");
  try {
    await work();
  } finally {
    busy = false;
    setTimeout(() => busy || document.body.classList.remove("busy"), quietUntil - performance.now());
  }
}

// What goes wrong is said right after the button.
export function command(label, work, manner = "offer.plain") {
  const error = el("span.error", { role: "alert" });
  const onclick = () =>
    once(async () => {
      fill(error);
      await work().catch((refusal) => fill(error, capital(refusal.message)));
    });
  return [el(`button.${manner}`, { type: "button", onclick }, label), error];
}

// Redrawing replaces elements, and somebody at a keyboard must not lose their place.
export function redraw(node, ...children) {
  const key = (it) => `${it.closest("[data-key]")?.dataset.key} ${it.name || it.textContent}`;
  const old = node.contains(document.activeElement) && document.activeElement;
  const focused = old && key(old);
  fill(node, ...children);
  const same = old && [...node.querySelectorAll("a, button, input, select, summary")].find((it) => key(it) === focused);
  if (!same) return;
  same.focus({ preventScroll: true });
  if (same.type === "text") same.setSelectionRange(old.selectionStart, old.selectionEnd);
}
