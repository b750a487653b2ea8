// A player's place for one open card is their part of a trick, so it lies in the middle.

import { el } from "../dom.js";
import { card } from "./cards.js";
import { page, say } from "./page.js";

let latest = [];

export function laidDown(players) {
  return players.flatMap(({ zones, label }) => {
    const singles = zones.filter((it) => it.single);
    return singles.map((it) => ({ ...it, label: singles.length > 1 ? `${label}: ${it.label}` : label }));
  });
}

// A trick is taken the moment that it is complete, so it stays in view until the next is begun.
export function swept(players) {
  const places = laidDown(players);
  const taken = places.flatMap((place) => {
    const motion = page.state.motions.findLast((it) => it.from === place.key && it.kind);
    return motion ? [{ place, kind: motion.kind }] : [];
  });
  if (taken.length > 1) latest = taken;
  if (places.some((it) => it.cards.length)) latest = [];
  const shown = ({ place, kind }) =>
    el(".zone", {}, card({ kind, thing: `swept:${place.key}`, marks: [] }, { thing: "", label: place.label }), el("p.caption", {}, place.label));
  return latest.length > 0 && el(".swept", {}, el("p.caption", {}, say("web_swept")), el(".zones", {}, latest.map(shown)));
}
