// Who sits at a table, and the buttons that start its game.

import { el } from "../dom.js";
import { command } from "./presses.js";
import { ask } from "./server.js";
import { say } from "./words.js";

export const isFree = (seat) => !seat.taken && !seat.name;

function standing(seat) {
  if (!seat.person) return "bot";
  if (seat.bot) return "stood_in";
  if (seat.present) return "here";
  if (seat.host) return null; // most likely on the host's own page
  return seat.taken ? "away" : "expected";
}

// `more` gives what else belongs in a seat's row.
export function company({ seats, seat: own }, more = () => null) {
  const row = (seat, number) => {
    const name = seat.name || say(seat.person ? "free_seat" : "some_bot");
    const marks = [number === own && "you", seat.host && "host", seat.name && standing(seat)];
    const badges = marks.filter(Boolean).map((mark) => el(`span.badge.${mark}`, {}, say(mark)));
    const who = el(".person", { flags: { free: isFree(seat) } }, el("b", {}, name), badges);
    return el("li", { "data-key": `seat ${number}` }, who, more(seat, number));
  };
  return el("ol.company", { "aria-label": say("seats") }, seats.map(row));
}

export function starters({ name: table, seats, fewest }) {
  const start = (key, bots, manner) => command(say(key), () => ask("start", { table, bots }), manner);
  const free = seats.filter(isFree).length;
  if (!free) return start("start", false, "offer");
  return [start("start_with_bots", true), seats.length - free >= fewest && start("start_without", false)];
}
