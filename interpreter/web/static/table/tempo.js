// The beat of a window: asking for the full time, and being asked about one's own moves.

import { byId, el, fill } from "../dom.js";
import { isHeard } from "./guard.js";
import { page, say } from "./page.js";

let askedAt = null;

const askForTime = (wanted) => page.send({ type: "time", ticket: page.state.ticket, wanted });

export function drawTempo() {
  const { state, decision } = page;
  const { may_hold: mayHold, holding, held, spared } = state.tempo;
  // Picking a reaction up is asking for time: the beat must not end between its two taps.
  if (mayHold && !holding && decision.isOpen && decision.begun && askedAt !== state.ticket) {
    askedAt = state.ticket;
    askForTime(true);
  }
  const button = (key, wanted) =>
    el("button.tool", { type: "button", "data-key": "time", onclick: () => isHeard() && askForTime(wanted) }, say(key));
  fill(
    byId("tempo"),
    mayHold && !holding && button("web_more_time", true),
    holding && !decision.isOpen && button("web_enough_time", false),
    held && el("small", {}, say("web_held")),
    spared && ownMoves(),
  );
}

// Null where there is nothing to be asked about.
export function ownMoves() {
  const { own } = page.state.tempo;
  const onchange = (event) => page.send({ type: "own", wanted: event.target.checked });
  const box = el("input", { type: "checkbox", checked: own, "data-key": "own", onchange });
  return own === null ? null : el("label.own-moves", {}, box, say("web_own_moves"));
}
