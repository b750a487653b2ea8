// One of very many numbers: a slider with its two ends, and the button for the one that is set.

import { el, fill } from "../dom.js";
import { page, say } from "./page.js";

export function slider(values, buttonFor) {
  const { stage } = page.decision;
  const last = values.length - 1;
  const chosen = el(".chosen");
  const name = page.decision.scene.question || values[0].moves[0].parts[0].text;
  const input = el("input", { type: "range", min: 0, max: last, "aria-label": name, "data-key": "slider" });
  const set = (at) => {
    stage.slid = Math.max(0, Math.min(last, at));
    const { moves, label } = values[stage.slid];
    input.value = stage.slid;
    input.setAttribute("aria-valuetext", moves.length === 1 ? moves[0].label : label);
    fill(chosen, buttonFor(moves));
  };
  const button = (text, label, to) =>
    el("button.offer.plain", { type: "button", "aria-label": label, "data-key": `slide:${text}`, onclick: () => set(to()) }, text);
  const end = (at) => {
    const { moves, label } = values[at];
    return button(moves.length === 1 ? moves[0].label : label, null, () => at);
  };
  input.addEventListener("input", () => set(Number(input.value)));
  set(stage.slid ?? 0);
  return el(
    ".slider",
    {},
    el(".ends", {}, end(0), end(last)),
    el(".rail", {}, button("−", say("web_less"), () => stage.slid - 1), input, button("+", say("web_more"), () => stage.slid + 1)),
    chosen,
  );
}
