// A zone off the board: a pile, a fan of backs, or cards laid side by side.

import { el } from "../dom.js";
import { card, explained } from "./cards.js";
import { grouped } from "./lists.js";
import { faceOf, say } from "./page.js";
import { showSheet } from "./sheet.js";
import { isIn, marks, tappable } from "./things.js";

const SHORT_ROW = 6;
const LONG_ROW = 8;
const FEW_PIECES = 4;

export const isShown = (zone) => !zone.placed && (!zone.quiet || isIn(marks.lit, [zone.thing]) || marks.lands.has(zone.thing));

export const copiesOf = (cards) => grouped(cards, (it) => `${it.kind} ${it.marks}`);

// A `hand` is the player's own, and is always spread out. One that `follows` another of its name
// does not repeat the name.
export function zone(it, { owned = false, hand = false, follows = false } = {}) {
  const choosing = it.cards.some((each) => marks.lit.has(each.thing) || marks.picked.has(each.thing));
  const stacked = !hand && !choosing && isPile(it, owned);
  const lands = marks.lands.has(it.thing);
  const isTarget = lands || (!it.cards.length && isIn(marks.lit, [it.thing]));
  const target = { things: [it.thing], label: it.label, about: { title: it.label } };
  const known = it.cards.filter((each, at) => at > 0 && each.kind);
  const isPartlyKnown = stacked && it.ordered && known.length > 0 && it.cards.some((each) => !each.kind);
  const isCounted = !it.single && (stacked ? it.cards.length > 1 || !it.open : it.cards.length > FEW_PIECES || it.cards.some((each) => !each.kind));
  const cards = stacked ? [pile(it)] : spread(it, choosing, hand);
  return el(
    `.zone${it.colour ? `.tinted.ink-${it.colour}` : ""}`,
    { flags: { stacked, open: it.open && !it.held, thick: stacked && it.cards.length > 1 }, "data-zone": it.key, role: "group", "aria-label": it.label },
    el(
      ".cards",
      { style: { "--abreast": Math.ceil(cards.length / Math.ceil(cards.length / LONG_ROW)) || 1 } },
      cards,
      !it.cards.length && el("span.hollow"),
      isTarget && tappable(".target", target, { flags: { lands } }),
    ),
    el("p.caption", {}, el("span", {}, (follows && it.member) || it.label), isCounted && [" ", el("b", {}, it.cards.length)]),
    isPartlyKnown && el("p.known", {}, known.map((each) => `${each.place}. ${faceOf(each.kind).title}`).join(", ")),
  );
}

function isPile({ cards, ordered, open, held, row }, owned) {
  if (!cards.length || row || cards.some((it) => it.kind && faceOf(it.kind).piece)) return false;
  if (cards.every((it) => !it.kind && !it.marks.length)) return true;
  if (!owned && !open) return true;
  if (held && open) return cards.length > 3 * SHORT_ROW;
  if (ordered) return !owned || cards.length > SHORT_ROW;
  return copiesOf(cards).length > (owned ? SHORT_ROW : 2 * SHORT_ROW);
}

function pile(it) {
  // Cards that lie face down in no order have no top card, though all of them may be known.
  const isFaceDown = !it.open && !it.ordered && it.cards.length > 1;
  const top = isFaceDown ? { thing: it.thing, marks: [] } : it.cards[0];
  const hasMore = it.cards.slice(isFaceDown ? 0 : 1).some((each) => each.kind);
  const otherwise = hasMore ? () => lookThrough(it) : null;
  return card(top, it, { otherwise, said: null, inReach: hasMore, label: `${it.label}: ${it.cards.length}${top.kind ? `, ${faceOf(top.kind).title}` : ""}` });
}

function spread(it, choosing, hand) {
  const byPlace = choosing && it.cards.some((each) => !each.kind && isIn(marks.lit, [each.thing]));
  const inOrder = it.ordered && (hand || it.row || !choosing || byPlace);
  const fewPieces = it.cards.length <= FEW_PIECES && it.cards.every((each) => each.kind && faceOf(each.kind).piece);
  const groups = inOrder || byPlace || fewPieces ? it.cards.map((each) => [each]) : copiesOf(it.cards);
  // Cards that are laid out one after another have the latest on the right.
  return (it.ordered && it.open && !it.held ? groups.reverse() : groups).map(([first, ...rest]) =>
    card(first, it, { count: rest.length + 1, numbered: !first.kind && (byPlace || inOrder), inReach: hand }),
  );
}

function lookThrough(it) {
  const seen = it.cards.filter((each) => each.kind);
  const groups = it.ordered ? seen.map((each) => [each]) : copiesOf(seen);
  const row = ([first, ...rest]) => {
    const where = it.ordered ? say("web_place", { place: first.place }) : `×${rest.length + 1}`;
    return el("li.reading", {}, explained({ kind: first.kind, marks: [where, ...first.marks] }));
  };
  const count = it.cards.length - seen.length;
  showSheet(it.label, [el("ul.gallery", {}, groups.map(row)), count > 0 && el("p", {}, say("web_unseen_count", { count }))]);
}
