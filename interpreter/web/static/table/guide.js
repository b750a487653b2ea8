// How to play, with every card of the game.

import { el } from "../dom.js";
import { explained } from "./cards.js";
import { grouped } from "./lists.js";
import { page, say } from "./page.js";
import { showSheet } from "./sheet.js";
import { ownMoves } from "./tempo.js";

const MANY_KINDS = 40;

const item = ([text, steps]) => el("li", {}, text, steps.length > 0 && el("ul", {}, steps.map(item)));

function chapter({ heading, steps, folded }) {
  const isProse = steps.length === 1 && !steps[0][1].length;
  return section(heading, isProse ? el("p", {}, steps[0][0]) : el("ul", {}, steps.map(item)), folded);
}

function section(heading, body, folded) {
  return folded ? el("details", {}, el("summary", {}, heading), body) : el("section", {}, el("h3", {}, heading), body);
}

function cards() {
  const faces = Object.entries(page.welcome.faces).filter(([, it]) => it.copies > 0);
  const row = ([kind]) => el("li.reading", {}, explained({ kind }, true));
  const heading = say(faces.every(([, it]) => it.piece) ? "web_pieces" : "web_cards");
  const isLong = faces.length > MANY_KINDS || grouped(faces, ([, it]) => it.help).length === 1;
  return faces.length > 0 && section(heading, el("ul.gallery", {}, faces.map(row)), isLong);
}

export function showGuide() {
  const chapters = (folded) => page.welcome.guide.filter((it) => it.folded === folded).map(chapter);
  showSheet(say("web_help"), [chapters(false), cards(), chapters(true)], { actions: ownMoves() });
}
