// A board: its squares, what stands on them, and where a move would land.

import { el } from "../dom.js";
import { card, face } from "./cards.js";
import { grouped } from "./lists.js";
import { page, say } from "./page.js";
import { planOf } from "./plans.js";
import { drawnThings, isIn, marks, tappable, touch } from "./things.js";
import { copiesOf } from "./zones.js";

const FINE = 12;
const FINGER = 22;
const MOST = 0.8;
const SIDE_BY_SIDE = { small: 2, roomy: 6 };

const zoomed = new Set();

// `zones` and `cells` have a list for each key of a square.
export function board(it, zones, cells, owner = null) {
  const key = `board:${page.welcome.boards.indexOf(it)}`;
  const isFine = planOf(it).columns > FINE && it.squares.some((each) => each.height === 1);
  const plan = planOf(it);
  const on = (lists, { zone }) => lists.get(zone) ?? [];
  const squares = it.squares.map((each, at) => square(each, it, plan.place(each, at), on(zones, each), on(cells, each)));
  const node = el(`.board.${it.shape}`, { role: "group", "aria-label": it.label || say("web_table") }, plan.roads?.(), squares);
  node.addEventListener("click", snap, true);
  // One stop of the Tab key serves a board with many choices, as the arrows go everywhere.
  const stops = [...node.querySelectorAll('.lit[tabindex="0"]:not(.picked, .lands)')];
  for (const stop of stops.length > FINE / 2 ? stops.slice(1) : []) stop.tabIndex = -1;
  // Where nearly every free square will do, marks tell nothing.
  const free = squares.filter((each) => !each.querySelector(".counter, .token"));
  node.classList.toggle("wide-open", free.filter((each) => each.querySelector(".lit")).length > Math.max(FINE, free.length * MOST));
  const zoom = () => {
    if (!zoomed.delete(key)) zoomed.add(key);
    page.draw();
    document.querySelector(".zoomed .lit")?.scrollIntoView({ block: "center", inline: "center" });
  };
  const zoomer = { type: "button", onclick: zoom, "aria-label": say("web_zoom"), "aria-pressed": String(zoomed.has(key)), "data-key": `zoom:${key}` };
  return el(
    `.frame.of-${it.shape}`,
    { flags: { zoomed: zoomed.has(key), tally: it.tally }, style: { "--columns": plan.columns, "--rows": plan.rows } },
    el(".viewport", { "data-scroll": key }, node),
    isFine && el("button.zoom", zoomer, zoomed.has(key) ? "−" : "+"),
    it.label && (it.owner !== null || page.welcome.boards.length > 1) && el("p.caption", {}, owner && `${owner.label} · `, it.label),
  );
}

function square(it, whole, place, held, cells) {
  const [cell] = cells;
  // Pieces take the middle of a square, and numbers its corner unless they have it to themselves.
  const [pieces, numbers] = [true, false].map((wanted) => cells.filter((each) => Boolean(each.kind || each.colour) === wanted));
  const central = whole.shape === "places" ? pieces : [...pieces, ...numbers].filter((each) => !each.minor).slice(0, 1);
  const others = cells.filter((each) => !central.includes(each));
  const thing = `zone:${it.zone}`;
  const roomy = it.width > 1 && it.height > 1;
  const tall = it.width === 1 && it.height > 1;
  const small = whole.columns > FINE / 2 + 2;
  const label = [it.label, cells.map((each) => each.label).join(", ")].filter(Boolean).join(": ");
  const { said } = it;
  const isAt = { top: it.row === 1, bottom: it.row === whole.rows, left: it.column === 1, right: it.column === whole.columns };
  const edges = whole.edges.filter(([edge]) => isAt[edge]);
  const low = tall && it.row > whole.rows / 2;
  const target = { things: [thing], label, about: { title: label, kind: cell?.kind }, said, small };
  const lands = marks.lands.has(thing);
  const isTarget = lands || (!held.length && isIn(new Set([...marks.lit, ...marks.picked]), [thing]));
  if (it.zone) drawnThings.set(thing, small ? "small" : "large");
  return el(
    `.square${it.colour ? `.tinted.ink-${it.colour}` : ""}`,
    {
      style: { ...place, "--span": Math.min(it.width, it.height) },
      flags: { roomy, tall, low, thronged: central.length > 1, odd: (it.row + it.column) % 2, hit: marks.hits.has(thing), trail: page.trail.has(it.zone) },
      "data-zone": it.zone,
      onclick: (event) => it.zone && !event.target.closest("button") && touch(target),
    },
    edges.map(([edge, colour]) => el(`span.edge.at-${edge}.ink-${colour}`)),
    el("span.number", { "aria-hidden": "true" }, caption(it, whole)),
    isTarget && tappable(".target", target, { flags: { lands } }),
    held.map((zone) => standing(zone, tall ? it.height : SIDE_BY_SIDE[roomy ? "roomy" : "small"], small)),
    central.map((each) => counter(each, label)),
    others.length > 0 && el("span.extras", {}, others.map((each) => counter(each, each.label))),
  );
}

// A grid is numbered along its edges only.
function caption({ index, sign, row, column }, { shape, rows, lettered }) {
  if (!index.length) return sign;
  if (shape === "track" || shape === "places") return [index.join(","), sign !== "·" && el("i", {}, sign)];
  if (shape === "hexagons") return (column === 1 || row === rows) && index[0];
  const isNamed = index.length === 1;
  const [down, across] = isNamed ? [index[0].slice(1), lettered ? index[0][0] : column] : index;
  return [column === 1 && el("span.row", {}, down), row === (isNamed ? rows : 1) && el("span.column", {}, across)];
}

function standing(zone, room, small) {
  const groups = zone.cards.length > room ? copiesOf(zone.cards).slice(0, room) : zone.cards.map((it) => [it]);
  return groups.map(([first, ...rest]) => card(first, zone, { count: rest.length + 1, small }));
}

// What the marks that are on the boards stand for.
export function legend(cells) {
  const entry = ([it]) => el("li", {}, counter(it.colour ? { ...it, colour: it.owned ? "grey" : it.colour } : { label: "#" }, it.legend), it.legend);
  const entries = grouped(cells.filter((it) => it.legend), (it) => it.legend).map(entry);
  return entries.length > 0 && el("ul.facts.legend", {}, entries);
}

function counter({ kind, colour, sign, label, flag }, name) {
  const disc = colour && el(`span.face.piece.ink-${colour}`, { flags: { flag } }, el("span.art", {}, sign));
  return el("span.counter", { flags: { figure: !kind && !colour }, role: "img", "aria-label": name }, kind ? face(kind) : disc || label);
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
