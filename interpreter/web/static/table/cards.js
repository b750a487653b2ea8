// Cards and pieces: their faces, and what is said of one that is being read.

import { el } from "../dom.js";
import { faceOf, say } from "./page.js";
import { tappable } from "./things.js";

// The server describes a face, and faces.css draws it. No kind is a card's back.
export function face(kind) {
  if (!kind) return el("span.face.card.back", { "aria-hidden": "true" });
  const { classes, parts } = faceOf(kind);
  const part = ([name, text]) => el(`span.${name}`, {}, text);
  return el(`span.${classes.join(".")}`, { "aria-hidden": "true" }, parts.map(part));
}

export function explained({ kind, title, marks = [], isCard }, withCopies = false) {
  const it = kind && faceOf(kind);
  const copies = withCopies && it && say("web_copies", { count: it.copies });
  const facts = [...marks, ...(it?.facts ?? []), copies].filter(Boolean);
  return [
    (kind || isCard) && face(kind),
    el(
      "p",
      {},
      el("b", {}, it?.title ?? title),
      facts.length > 0 && el("span.attributes", {}, ` ${facts.join(" · ")}`),
      it?.help && el("span.help", {}, it.help),
    ),
  ];
}

// `details` may have the `count` of copies that it stands for, and anything of a tappable thing.
export function card(it, zone, { count = 1, numbered, ...details } = {}) {
  const title = it.kind ? faceOf(it.kind).title : say("web_unseen");
  const things = [it.thing, zone.thing];
  const about = { kind: it.kind, title, marks: it.marks, isCard: true };
  const name = [title, count > 1 && `×${count}`, numbered && it.place, ...it.marks].filter(Boolean).join(" ");
  const isPiece = it.kind && faceOf(it.kind).piece;
  const marked = it.marks.length > 0;
  return tappable(
    ".token",
    { things, about, said: it.said, isSeveral: count > 1, label: `${name}, ${zone.label}`, ...details },
    { flags: { round: isPiece, unknown: !it.kind }, "data-kind": it.kind },
    face(it.kind),
    count > 1 && el("span.count", {}, isPiece ? count : `×${count}`),
    numbered && el("span.place", {}, it.place),
    marked && el(`span.marks${it.tint ? `.ink-${it.tint}` : ""}`, { flags: { inked: it.tint } }, isPiece ? it.sign || "★" : it.brief),
  );
}
