// Shows what has just moved: cards fly from zone to zone, and dice tumble.

import { el } from "../dom.js";
import { face } from "./cards.js";

const FLIGHT = 380;
const ALL_FLIGHTS = 700;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

const zoneNode = (key) => document.querySelector(`[data-zone="${CSS.escape(key)}"]`);

// A zone that is not drawn is taken to be at its owner's seat.
function nodeOf(key, kind) {
  const zone = zoneNode(key);
  const card = zone?.querySelector(kind ? `[data-kind="${CSS.escape(kind)}"]` : ".token");
  const seat = document.querySelector(`[data-seat="${key.match(/^player (\d+)/)?.[1]}"] .who`);
  return { card, place: card ?? zone?.querySelector(".cards") ?? zone ?? seat };
}

function centre(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function fly({ from, to, kind }, delay) {
  const [start, end] = [nodeOf(from, kind), nodeOf(to, kind)];
  if (!start.place || !end.place) return;
  const size = `${(end.card ?? start.card)?.offsetWidth ?? 40}px`;
  const ghost = el(".ghost", { style: { "--card": size, "--piece": size } }, face(kind));
  const at = (node) => ({ left: `${centre(node).x}px`, top: `${centre(node).y}px`, opacity: 1 });
  document.body.append(ghost);
  const flight = ghost.animate([at(start.place), at(end.place)], { duration: FLIGHT, delay, easing: "ease-in-out" });
  flight.onfinish = () => ghost.remove();
  end.card?.animate([{ opacity: 0.25 }, { opacity: 0.25 }], FLIGHT + delay);
}

export function animate({ motions, notes, changed }) {
  if (STILL.matches) return;
  const gap = Math.min(FLIGHT / 2, (ALL_FLIGHTS - FLIGHT) / motions.length);
  for (const [at, motion] of motions.entries()) fly(motion, at * gap);
  for (const key of changed) {
    zoneNode(key)?.querySelector(".counter")?.animate([{ scale: 0.2 }, { scale: 1 }], FLIGHT / 2);
  }
  const rollers = notes.filter((it) => it.kind === "rolled").map((it) => `[data-roll="${it.seat}"] .die`);
  for (const die of rollers.length ? document.querySelectorAll([...rollers, "#dice .die", "#middle .die"].join()) : []) {
    die.animate([{ rotate: "-200deg", scale: 0.5 }, { rotate: "0deg", scale: 1 }], FLIGHT);
  }
}
