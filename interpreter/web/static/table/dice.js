// Dice: those in play, which can be picked, and those that only show a roll.

import { el } from "../dom.js";
import { page, say } from "./page.js";
import { tappable } from "./things.js";

const PIPS = [null, [5], [3, 7], [3, 5, 7], [1, 3, 7, 9], [1, 3, 5, 7, 9], [1, 3, 4, 6, 7, 9]];

const pips = (value) => PIPS[value]?.map((at) => el(`i.at${at}`)) ?? el("b", {}, value);

const die = (value) => el("span.die", { role: "img", "aria-label": String(value) }, pips(value));

// The die that the move in view would use is marked, though only one of two that are alike.
export function dice({ label, values }, isOwn = true, isShared = false) {
  const { choice, isOpen } = page.decision;
  const used = new Set(isOpen ? choice.candidates.flatMap((move) => choice.dice(move)) : []);
  const isUsed = (value, at) =>
    isOwn && ((isShared && values.length === 1) || (used.size === 1 && used.has(`die:${value}`) && values.indexOf(value) === at));
  const one = (value, at) =>
    isOwn
      ? tappable(".die", { things: [`die:${value}`], label: `${label}: ${value}` }, { flags: { used: isUsed(value, at) } }, pips(value))
      : die(value);
  return el(".dice", { role: "group", "aria-label": label }, values.map(one));
}

export function rollOf(seat) {
  const roll = page.state.rolls.find((it) => it.seat === seat);
  if (!roll?.values.length) return null;
  const label = seat === null ? say("web_roll") : say("web_rolled", { player: page.state.players[seat].label });
  return el(".dice.rolled", { role: "group", "aria-label": label, "data-roll": String(seat) }, roll.values.map(die));
}

// The table's dice or, if it has none now, the latest roll.
export function diceInPlay() {
  const { table, players } = page.decision.scene;
  if (table.dice.length) return table.dice.map((it) => dice(it, true, true));
  const latest = page.state.rolls.at(-1);
  return latest && !players.some((it) => it.dice.length) && rollOf(latest.seat);
}
