// Sizes the cards on the table: as large as will fit, down to a size that can still be read.

import { byId } from "../dom.js";

const SCALES = [1.25, 1, 0.82, 0.66];

export function fit() {
  const table = byId("table");
  for (const scale of SCALES) {
    table.style.setProperty("--scale", scale);
    if (table.scrollHeight <= table.clientHeight) return;
  }
  // The table must scroll, so what everybody plays on goes first. It stays there, not to jump about.
  table.classList.add("crowded");
}

addEventListener("resize", () => {
  byId("table").classList.remove("crowded");
  fit();
});
