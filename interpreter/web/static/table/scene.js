// The table: the other seats, what lies in the middle, and the player's own seat and hand.

import { byId, el, fill } from "../dom.js";
import { board, legend } from "./boards.js";
import { dice, diceInPlay, rollOf } from "./dice.js";
import { grouped } from "./lists.js";
import { story } from "./log.js";
import { page, say } from "./page.js";
import { markAnew, marks, tappable } from "./things.js";
import { laidDown, swept } from "./tricks.js";
import { isShown, zone } from "./zones.js";

// Another player's hand stands beside their name, if no more of its cards than these are known.
const IN_A_PLATE = 3;

const byKey = (items) => new Map(grouped(items, (it) => it.key).map((group) => [group[0].key, group]));

export function drawScene() {
  const { table, players } = page.decision.scene;
  const own = page.welcome.seat;
  const areas = [table, ...players];
  const zones = byKey(areas.flatMap((area) => area.zones));
  const cells = byKey(areas.flatMap((area) => area.cells));
  const boardsOf = (owner) => page.welcome.boards.filter((it) => it.owner === owner && !it.tally).map((it) => board(it, zones, cells));
  markAnew();
  const seats = players.map((player, number) => seat(player, number, boardsOf(number)));
  const boards = boardsOf(null);
  // Rows of numbers are compared, so everybody's stand one above the other.
  const tallies = page.welcome.boards.filter((it) => it.tally).map((it) => board(it, zones, cells, players[it.owner]));
  const held = own === null ? [] : players[own].zones.filter((it) => it.held && isShown(it));
  const others = own === null ? seats : [...seats.slice(own + 1), ...seats.slice(0, own)];
  // A seat with nothing on the table before it needs no place of its own.
  const isBare = !seats[own]?.querySelector(":scope > :is(.zones, .boards, .dice)");
  const place = !isBare ? "own" : held.length ? "hand" : "seats";
  const isBoarded = boards.length + tallies.length > 0;
  // Under a board there may be room for few seats, so the player's own comes first.
  const seated = place !== "seats" ? others : isBoarded ? [seats[own], others] : [others, seats[own]];
  fill(byId("seats"), legend(table.cells), order(), seated, isBoarded && facts(table));
  // Dice lie beside the question, where nothing can hide them, unless they are all that there is.
  const shared = zonesOf([...table.zones, ...laidDown(players)]) || (!isBoarded && diceInPlay());
  fill(byId("middle"), boards, tallies.length > 0 && el(".tallies", { style: { "--tallies": tallies.length } }, tallies), el(".shared", {}, shared, swept(players), !isBoarded && facts(table)));
  fill(byId("own"), place === "own" && seats[own]);
  fill(byId("hand"), held.map((it) => zone(it, { owned: true, hand: true })), place === "hand" && seats[own]);
  if (!isBoarded && isBare && !byId("middle").querySelector(".shared > *")) fill(byId("middle"), story());
  byId("table").tabIndex = 0;
  byId("hand").setAttribute("aria-label", say("web_own"));
  document.body.classList.toggle("boarded", isBoarded);
}

function seat(player, number, boards) {
  const { state, welcome } = page;
  const own = number === welcome.seat;
  const turn = state.together ? state.awaited.includes(number) : number === state.turn && !state.result;
  const isBot = state.bots[number] && !player.label.toLowerCase().startsWith(`${say("web_bot")} `);
  const badges = [own && say("web_you"), isBot && say("web_bot"), player.out && say("out")];
  const name = { things: [player.thing], said: player.said, label: player.label };
  const isHeld = (it) => it.held && isShown(it) && !it.cards.some((c) => c.marks.length || marks.lit.has(c.thing) || marks.picked.has(c.thing));
  const held = own ? [] : player.zones.filter((it) => isHeld(it) && it.cards.filter((c) => c.kind).length <= IN_A_PLATE);
  const zones = player.zones.filter((it) => (!it.held || !own) && !it.single && !held.includes(it));
  const shown = zones.filter(isShown);
  const busy = shown.length > 2 || boards.length > 0;
  const showing = shown.some((it) => it.held);
  return el(
    `.seat.ink-${player.colour}`,
    { flags: { own, turn, busy, showing, out: player.out }, "data-seat": number, role: "group", "aria-label": player.label, "aria-current": turn && "true" },
    el(
      ".plate",
      {},
      tappable(".who", name, {}, turn && el("span.arrow", {}, "▶"), player.label),
      badges.filter(Boolean).map((text) => el("span.badge", {}, text)),
      held.map((it) => zone(it, { owned: true })),
      player.score !== null && el("span.score", {}, el("small", {}, say("web_score")), " ", player.score),
      !player.dice.length && rollOf(number),
    ),
    zonesOf(zones, { owned: true }),
    boards.length > 0 && el(".boards", {}, boards),
    player.dice.map((it) => dice(it, own)),
    facts(player),
  );
}

function zonesOf(zones, manner) {
  const shown = zones.filter(isShown);
  // Zones of one name stay together, in a row of their own if need be.
  const together = (family) => {
    const drawn = family.map((it, at) => zone(it, { ...manner, follows: at > 0 }));
    return drawn.length > 1 ? el(".zones.family", {}, drawn) : drawn;
  };
  return shown.length > 0 && el(".zones", {}, grouped(shown, (it) => it.family ?? it).map(together));
}

function facts(area) {
  const fact = ({ label, value }) => el("li", {}, label, value !== undefined && [": ", el("b", {}, value)]);
  return area.facts.length > 0 && el("ul.facts", {}, area.facts.map(fact));
}

function order() {
  const { order: seats, players, clockwise, result } = page.state;
  if (players.length < 3 || result) return null;
  const names = seats.filter((it) => !players[it].out).map((it) => players[it].label);
  return el("p.order", {}, el("b", { role: "img", "aria-label": say("web_order") }, clockwise ? "↻" : "↺"), ` ${names.join(" → ")}`);
}

// Brings what can be chosen into view, on a screen that is too small for the whole table.
export function revealChoices() {
  document.querySelector("#table .lit:not(.who)")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
