// The question, the thing that is being read, and the buttons.

import { byId, el, fill } from "../dom.js";
import { explained } from "./cards.js";
import { diceInPlay } from "./dice.js";
import { labelOf, menuOf } from "./menu.js";
import { faceOf, page, say } from "./page.js";
import { showResult } from "./results.js";
import { slider } from "./slider.js";
import { drawnThings } from "./things.js";

const MANY_NUMBERS = 14;
const SHORT_HELP = 80;
const SHORT_QUESTION = 40;
const WITH_NOTES = 3;

export const notify = (text) => fill(byId("notice"), text);

export function drawBar() {
  const { decision } = page;
  const menu = decision.isOpen ? menuOf(decision, drawnThings, Boolean(page.state.window)) : null;
  const steps = decision.steps.map((move) => move.label).join(" › ");
  fill(byId("dice"), !document.querySelector("#middle .dice") && diceInPlay());
  fill(byId("question"), question(menu));
  fill(byId("detail"), page.reading && el(".reading", {}, explained(page.reading)));
  fill(byId("steps"), menu && steps && say("web_so_far", { steps }));
  fill(byId("retreat"), retreat());
  // The card that is being read says more than "Your move" does.
  byId("question").classList.toggle("unseen", Boolean(page.reading && !(menu && decision.scene.question)));
  byId("question").classList.toggle("lengthy", Boolean(menu) && decision.scene.question.length > SHORT_QUESTION);
  fill(byId("offers"), menu ? offers(menu) : page.state.result && quiet(say("web_result"), showResult));
  document.body.classList.toggle("asked", decision.isOpen);
}

function question(menu) {
  const { state, decision } = page;
  if (state.result) return state.result.verdict.at(-1);
  if (menu) {
    const key = menu.entries.length ? !decision.scene.question && "web_pick_or" : "web_pick";
    const hint = menu.pickable && key && !page.reading && el("small", {}, ` ${say(key)}`);
    return [decision.scene.question || say("web_your_move"), hint];
  }
  if (state.window) return [state.subject, el("small", {}, ` ${say("web_window")}`)];
  const others = state.awaited.filter((seat) => seat !== page.welcome.seat).map((seat) => state.players[seat].label);
  return others.length ? say("web_waiting", { player: others.join(", ") }) : "…";
}

// The way back from a step, and from whatever is picked up or being read.
function retreat() {
  const { decision, reading } = page;
  const isChoosing = decision.isOpen && decision.begun;
  const button = (key, sign, act) => {
    const onclick = () => {
      page.reading = null;
      notify("");
      act();
    };
    return el("button.tool", { type: "button", "aria-label": say(key), title: say(key), "data-key": key, onclick }, sign);
  };
  return [
    isChoosing && decision.steps.length > 0 && button("web_back", "←", () => decision.back()),
    (isChoosing || reading) && button(isChoosing ? "web_cancel" : "web_close", "✕", () => decision.startOver()),
  ];
}

function offers({ entries, values, heading }) {
  const { decision } = page;
  const numbers = values?.length > MANY_NUMBERS && values.every((it) => /^-?\d+$/.test(it.label));
  const value = ({ label, moves }) => offer(label, () => decision.narrow(moves), "value");
  // What would stand on every one of several buttons helps nobody to choose.
  const notes = entries.map(({ moves }) => (moves.length === 1 ? noteOn(moves[0]) : moves[0].written && moves[0].help));
  const isAlike = entries.length > 1 && new Set(notes).size === 1;
  return [
    heading && el("p.heading", {}, heading),
    numbers && slider(values, (moves) => entry({ label: labelOf(moves), moves, direct: moves.length === 1 })),
    values && !numbers && el(".values", {}, values.map(value)),
    entries.map((it, at) => entry(it, !isAlike && notes[at], entries.length <= WITH_NOTES)),
  ];
}

function entry({ label, moves, direct }, note, withNote) {
  const { decision } = page;
  const [move] = moves;
  const act = direct ? () => decision.make(move) : () => decision.narrow(moves);
  const button = offer(label, act, direct ? "direct" : "opener");
  if (direct) button.dataset.move = move.id;
  if (note) button.append(el("small", { flags: { spare: !(withNote && direct) } }, note));
  return button;
}

// What the move will do this time or, where that cannot be known, what it does in general.
function noteOn(move) {
  const preview = page.decision.choice.previews[move.id];
  const outcome = preview?.lines.join("\n");
  const isRead = page.reading?.kind && move.parts.length > 1;
  if (move.parts.length === 1 && move.written) return move.help;
  if (outcome) return preview.contestable ? `${say("web_unless")} ${outcome}` : outcome;
  if (preview?.lands.length) return "";
  if (move.card && !isRead && !move.choice && faceOf(move.card).help) return faceOf(move.card).help;
  const isWanted = move.written || (!isRead && move.help.length <= SHORT_HELP);
  return isWanted && !move.choice ? move.help : "";
}

function offer(label, onclick, manner) {
  const properties = { type: "button", "data-key": `offer:${label}`, onclick };
  return el(`button.offer.${manner}`, properties, el("span", {}, label));
}

const quiet = (label, onclick) => offer(label, onclick, "plain");
