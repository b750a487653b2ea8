// A board: its squares, what stands on them, and where a move would land.

import { el } from "../dom.js";
import { card, face } from "./cards.js";
import { page, say } from "./page.js";
import { drawnThings, isIn, marks, tappable, touch } from "./things.js";
import { copiesOf } from "./zones.js";

const FINE = 12;
const FINGER = 22;
const SIDE_BY_SIDE = { small: 2, roomy: 6 };

const zoomed = new Set();

// `zones` and `cells` are by their keys.
export function board(it, zones, cells) {
  const key = `board:${page.welcome.boards.indexOf(it)}`;
  const isFine = it.columns > FINE;
  const squares = it.squares.map((each) => square(each, it, zones.get(each.zone), cells[each.zone]));
  const node = el(".board", { flags: { grid: it.grid }, role: "group", "aria-label": it.label || say("web_table") }, squares);
  node.addEventListener("click", snap, true);
  // One stop of the Tab key serves a board with many choices, as the arrows go everywhere.
  const stops = [...node.querySelectorAll('.lit[tabindex="0"]:not(.picked, .lands)')];
  node.classList.toggle("wide-open", stops.length > FINE);
  for (const stop of stops.length > FINE / 2 ? stops.slice(1) : []) stop.tabIndex = -1;
  const zoom = () => {
    if (!zoomed.delete(key)) zoomed.add(key);
    page.draw();
    document.querySelector(".zoomed .lit")?.scrollIntoView({ block: "center", inline: "center" });
  };
  const zoomer = { type: "button", onclick: zoom, "aria-label": say("web_zoom"), "aria-pressed": String(zoomed.has(key)), "data-key": `zoom:${key}` };
  return el(
    ".frame",
    { flags: { zoomed: zoomed.has(key) }, style: { "--columns": it.columns, "--rows": it.rows } },
    el(".viewport", { "data-scroll": key }, node),
    isFine && el("button.zoom", zoomer, zoomed.has(key) ? "−" : "+"),
    it.label && (it.owner !== null || page.welcome.boards.length > 1) && el("p.caption", {}, it.label),
  );
}

function square(it, whole, held, cell) {
  const thing = `zone:${it.zone}`;
  const roomy = it.width > 1 && it.height > 1;
  const tall = it.width === 1 && it.height > 1;
  const small = whole.columns > FINE / 2 + 2;
  const label = [it.label, cell?.label].filter(Boolean).join(": ");
  const said = it.said;
  const target = { things: [thing], label, about: { title: label, kind: cell?.kind }, said, small };
  const lands = marks.lands.has(thing);
  const isTarget = lands || (!held && isIn(new Set([...marks.lit, ...marks.picked]), [thing]));
  if (it.zone) drawnThings.set(thing, small ? "small" : "large");
  return el(
    `.square${it.colour ? `.tinted.ink-${it.colour}` : ""}`,
    {
      style: { "grid-area": `${it.row} / ${it.column} / span ${it.height} / span ${it.width}`, "--span": Math.min(it.width, it.height) },
      flags: { roomy, tall, odd: (it.row + it.column) % 2, hit: marks.hits.has(thing), trail: page.trail.has(it.zone) },
      "data-zone": it.zone,
      onclick: (event) => it.zone && !event.target.closest("button") && touch(target),
    },
    el("span.number", { "aria-hidden": "true" }, caption(it, whole)),
    isTarget && tappable(".target", target, { flags: { lands } }),
    held && standing(held, tall ? it.height : SIDE_BY_SIDE[roomy ? "roomy" : "small"], small),
    cell && counter(cell, label),
  );
}

// A grid is numbered along its edges only.
function caption({ index, sign, row, column }, { grid }) {
  if (!grid || sign) return index.length ? [index.join(","), sign !== "·" && el("i", {}, sign)] : sign;
  return [column === 1 && el("span.row", {}, index[0]), row === 1 && el("span.column", {}, index[1])];
}

function standing(zone, room, small) {
  const groups = zone.cards.length > room ? copiesOf(zone.cards).slice(0, room) : zone.cards.map((it) => [it]);
  return groups.map(([first, ...rest]) => card(first, zone, { count: rest.length + 1, small }));
}

function counter({ kind, colour, sign, label }, name) {
  const disc = colour && el(`span.face.piece.ink-${colour}`, {}, el("span.art", {}, sign));
  return el("span.counter", { role: "img", "aria-label": name }, kind ? face(kind) : disc || label);
}

// A square may be smaller than a finger, so a near miss counts for the nearest thing that is marked.
function snap(event) {
  if (!event.detail || event.target.closest(".lit, .lands, .picked")) return;
  const distance = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY);
  };
  const near = [...event.currentTarget.querySelectorAll(".lit, .lands")].filter((it) => distance(it) <= FINGER);
  if (!near.length || event.target.closest(".square")?.offsetWidth > FINGER) return;
  event.stopPropagation();
  near.reduce((a, b) => (distance(a) <= distance(b) ? a : b)).dispatchEvent(new Event("click"));
}
