// Which buttons to offer for any number of moves: whole moves, or groups that narrow further.

import { isSquare } from "./choice.js";
import { grouped } from "./lists.js";

const ROOMY = 6;
const AT_A_GLANCE = 2;
const LONG_START = 20;

// `table` has the things that are drawn. A `direct` button makes its move, and any other picks it.
export function menuOf(decision, table, inWindow) {
  const { choice } = decision;
  const handles = (move) => choice.groups(move)[0]?.filter((it) => table.has(it) && !it.startsWith("seat:")) ?? [];
  const few = choice.moves.length <= ROOMY;
  // What can be picked up needs no button, unless it is small or time is short.
  const needsButton = (move) =>
    move.parts.length === 1 ||
    !handles(move).length ||
    (few && (inWindow || handles(move).some((it) => table.get(it) === "small")));
  const moves = choice.begun ? choice.candidates : choice.moves.filter(needsButton);
  const pickable = !choice.begun && moves.length < choice.moves.length;
  if (moves.length <= ROOMY) {
    const direct = choice.begun || moves.length <= AT_A_GLANCE;
    // A long beginning that many buttons share is said once, above them.
    const start = moves.length > ROOMY / 2 ? labelOf(moves).slice(0, -1) : "";
    const isSaid = start.length > LONG_START && moves.every((move) => move.label.startsWith(start));
    const entries = moves.map((move) => ({ label: move.label.slice(isSaid ? start.length : 0), moves: [move], direct }));
    return { pickable, heading: isSaid && `${start}…`, entries };
  }
  const depth = sharedParts(moves);
  const groups = grouped(moves, (move) => move.parts[depth]?.text);
  if (depth === 0) return { pickable, ...byAction(groups, choice.begun) };
  const menu = byValue(groups, depth);
  const isOnBoard = (move) => choice.left(move)[0]?.some((it) => isSquare(it) && table.has(it) && move.parts[depth]?.things.includes(it));
  return choice.begun && moves.every(isOnBoard) ? { ...menu, pickable: true, values: null } : { pickable, ...menu };
}

// Moves such as `done` keep their own button beside the values of the one action that has many.
function byAction(groups, direct) {
  const isAmbiguous = (group) => groups.some((other) => other !== group && labelOf(other) === labelOf(group));
  const label = (group) => (group.length > 1 && isAmbiguous(group) ? `${group[0].parts[0].text} …` : labelOf(group));
  const whole = (group) => ({ label: label(group), moves: group, direct: direct && group.length === 1 });
  const [many, ...more] = groups.filter((group) => group.length > 1);
  if (!many?.[0].choice || more.length) return { entries: groups.map(whole) };
  const others = groups.filter((group) => group !== many).map(whole);
  return { ...byValue(many.map((move) => [move]), 1), entries: others };
}

function byValue(groups, depth) {
  const values = groups.map((moves) => ({ label: moves[0].parts[depth]?.text ?? moves[0].label, moves }));
  const [first] = groups[0];
  const [start, name] = [labelOf(groups.flat()), first.parts[depth]?.name ?? ""];
  const heading = first.choice ? "" : `${start} ${name.length > 2 && !start.includes(name) ? `(${name})` : ""}`;
  return { heading, values, entries: [] };
}

function sharedParts(moves) {
  const differs = (part, at) => moves.some((move) => move.parts[at]?.text !== part.text);
  const at = moves[0].parts.findIndex(differs);
  return at < 0 ? moves[0].parts.length : at;
}

// The words with which the phrases of all these moves begin.
export function labelOf(moves) {
  if (moves.length === 1) return moves[0].label;
  const phrases = moves.map((move) => move.label.split(" "));
  const end = phrases[0].findIndex((word, at) => phrases.some((words) => words[at] !== word));
  const shared = phrases[0].slice(0, end < 0 ? undefined : end).join(" ");
  return `${shared || moves[0].parts[0].text} …`;
}
