// The host's view of the tables. Only one that has changed is drawn anew.

import { byId, el } from "../dom.js";
import { company, isFree, starters } from "./company.js";
import { changeGame } from "./form.js";
import { copyable, invitation, linkTo } from "./links.js";
import { command, redraw } from "./presses.js";
import { ask } from "./server.js";
import { say, series, words } from "./words.js";

const drawn = new Map();
const unfolded = new Set();

let wanted = null;

export function drawTables({ tables, shared }) {
  const list = byId("tables");
  for (const [name, { node }] of drawn) {
    if (!tables.some((table) => table.name === name) && drawn.delete(name)) node.remove();
  }
  tables.forEach((table, place) => {
    const { node = el("section.panel", { id: `table-${table.name}`, tabindex: -1 }), shown } = drawn.get(table.name) ?? {};
    const now = JSON.stringify([table, shared, words.language]);
    if (now !== shown) redraw(node, card(table, shared));
    if (list.children[place] !== node) list.insertBefore(node, list.children[place] ?? null);
    drawn.set(table.name, { node, shown: now });
  });
  if (wanted) reveal(wanted);
}

// The listing may come before the answer to a command, or after it.
export function reveal(table) {
  const node = drawn.get(table.name)?.node;
  wanted = node ? null : table;
  node?.focus({ preventScroll: true });
  node?.scrollIntoView({ block: "start" });
}

function card(table, shared) {
  const { name, title, state, seats } = table;
  const heading = el("h2", {}, [say("table", { table: name }), title].filter(Boolean).join(": "), el(`span.badge.${state}`, {}, say(state)));
  if (state === "broken") {
    const players = seats.length > 0 && el("p", {}, series(seats.map((seat) => seat.name).filter(Boolean)));
    return [heading, players, el("p.error", {}, say("damaged")), el("p.hint", {}, table.damage), el(".buttons", {}, closer(table))];
  }
  const invites = table.invitation && seats.some((seat) => !seat.taken);
  return [
    heading,
    state === "faulted" && el("p.error", {}, say("fault")),
    invites && invitation(table.invitation, shared),
    company(table, (seat) => seat.host && el("a.offer", { href: `/table/${seat.link}`, target: "_blank" }, say("my_seat"))),
    el(
      ".buttons",
      {},
      state === "waiting" && starters(table),
      state === "over" && command(say("again"), () => ask("again", { table: name }), "offer"),
      command(say(state === "waiting" ? "change" : "another"), () => changeGame(table)),
      closer(table),
    ),
    links(table, shared),
  ];
}

function closer({ name, title, seats }) {
  const players = series(seats.map((seat) => seat.name).filter(Boolean));
  const warning = say(players ? "close_warning" : "close_empty", { table: name, title, players });
  return command(say("close"), async () => confirm(warning) && ask("close", { table: name }));
}

function links(table, shared) {
  const { name, state } = table;
  const entry = (label, token, ...commands) => {
    const open = el("a.offer.plain", { href: `/table/${token}`, target: "_blank" }, say("visit"));
    const link = copyable(linkTo(`/table/${token}`, shared), say("link_of", { name: label }));
    return el("li", { "data-key": token }, el("b", {}, label), link, el(".buttons", {}, open, commands));
  };
  const seatEntry = (seat, number) => {
    const handOver = () => ask("hand-over", { table: name, seat: number, bot: !seat.bot });
    const free = async () => confirm(say("free_warning", { name: seat.name })) && ask("free", { table: name, link: seat.link });
    return entry(
      seat.name,
      seat.link,
      ["playing", "faulted"].includes(state) && command(say(seat.bot ? "give_back" : "hand_over"), handOver),
      table.invitation && !seat.host && seat.taken && command(say("free"), free),
    );
  };
  const ontoggle = (event) => (event.target.open ? unfolded.add(name) : unfolded.delete(name));
  const people = table.seats.map((seat, number) => seat.person && !isFree(seat) && seatEntry(seat, number));
  return el(
    "details",
    { open: unfolded.has(name), ontoggle },
    el("summary", {}, say("links")),
    el("p.hint", {}, say("links_help")),
    el("ul.links", {}, people, entry(say("spectators"), table.spectators)),
  );
}
