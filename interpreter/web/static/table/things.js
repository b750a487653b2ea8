// Whatever on the table can be tapped. A tap picks it up if it is part of a move, and reads it.

import { byId, el, fill } from "../dom.js";
import { isHeard } from "./guard.js";
import { faceOf, page } from "./page.js";

const MARKED = 8;

// All that is drawn, each with whether it is "small" or "large".
export const drawnThings = new Map();

// What is lit and picked, and where the moves in view would land and what they would hit.
export const marks = { lit: new Set(), picked: new Set(), lands: new Set(), hits: new Set(), taken: [] };

export function markAnew() {
  const { choice, isOpen, steps } = page.decision;
  const { candidates } = choice;
  const shown = isOpen && (choice.begun ? candidates.length <= MARKED : candidates.length === 1) ? candidates : [];
  const all = (part) => new Set(shown.flatMap((move) => choice.previews[move.id]?.[part] ?? []));
  // A move that was picked by its button is shown on the table too.
  const implied = choice.among && choice.settled ? choice.groups(choice.settled).flat() : [];
  drawnThings.clear();
  Object.assign(marks, {
    lit: isOpen ? choice.lit : new Set(),
    picked: new Set(isOpen ? [...choice.things, ...implied] : []),
    taken: isOpen ? steps.filter((it) => it.choice).flatMap((it) => it.parts.flatMap((part) => part.things)) : [],
    lands: all("lands"),
    hits: all("hits"),
  });
}

export const isIn = (set, things) => things.some((thing) => set.has(thing));

// `things` are what it stands for, `about` is read in the bar, and `said` is asked about if it
// makes no move. `otherwise` takes the place of both.
export function touch({ things, about, said, otherwise }) {
  const { decision } = page;
  const { reading } = page;
  fill(byId("notice"));
  // What a piece or an unseen card will do is told by its move alone.
  if (isHeard() && things.some((it) => !/^(seat|die):/.test(it))) page.reading = about?.kind && !faceOf(about.kind).piece ? about : null;
  if (decision.tap(things)) return;
  page.reading = reading;
  if (otherwise) return otherwise();
  if (decision.isOpen) decision.choice.clear();
  if (said && decision.isOpen && !decision.steps.length) page.send({ type: "why", thing: said });
  page.reading = about ?? null;
  page.draw();
}

export function tappable(tag, it, properties, ...children) {
  const { things, label, small, inReach } = it;
  const lit = isIn(marks.lit, things);
  const picked = isIn(marks.picked, things);
  // What an earlier step chose may still lie where it was. Each choice marks one of its like.
  const at = marks.taken.indexOf(things[0]);
  const taken = at >= 0 && page.decision.isUnmoved && marks.taken.splice(at, 1).length > 0;
  for (const thing of things) drawnThings.set(thing, small ? "small" : "large");
  return el(
    `button${tag}`,
    {
      ...properties,
      type: "button",
      flags: { ...properties.flags, lit: lit && !(taken && !it.isSeveral), picked, taken },
      tabindex: lit || picked || inReach || properties.flags?.lands ? 0 : -1,
      "aria-label": label,
      "aria-pressed": lit || picked ? String(picked) : null,
      "data-key": things[0],
      onclick: () => touch(it),
    },
    ...children,
  );
}
