// The log. It follows play only while it is at its end, so it can be read back in peace.

import { byId, el, fill } from "../dom.js";
import { page, say } from "./page.js";

const LENGTH = 1000;
const RECENT = 2;
const STORY = 20;
const NEAR_THE_END = 40;

const log = byId("log");
let following = true;
let scrolled = 0;

// The name of a card can be tapped to read the card.
export function spoken(line, linked = true) {
  return line.map(([text, role]) => {
    const faces = role === "card" && linked ? Object.entries(page.welcome.faces) : [];
    const [kind] = faces.find(([, it]) => it.title === text) ?? [];
    const read = () => {
      page.reading = { kind };
      page.draw();
    };
    return el(`span.as-${role}`, { flags: { linked: kind }, onclick: kind && read }, text);
  });
}

export function clearLog() {
  fill(log);
  following = true;
  log.tabIndex = 0;
  log.setAttribute("aria-label", say("web_log"));
  const newest = el("button.offer", { type: "button", id: "newest", hidden: true, onclick: follow }, say("web_newest"));
  byId("newest")?.remove();
  log.after(newest);
}

export function tell({ log: lines, notes, openings }) {
  const entry = (line, at) => el("p", { flags: { opening: openings.includes(at), deed: notes[at].kind } }, spoken(line));
  log.append(...lines.map(entry));
  while (following && log.children.length > LENGTH) log.firstChild.remove();
  // What a move did to the variables must not crowd out the move.
  const [deeds, last] = [[...log.querySelectorAll(".deed")], [...log.children].slice(-RECENT)];
  const shown = deeds.length && !last.includes(deeds.at(-1)) ? [deeds.at(-1), last.at(-1)] : last;
  fill(byId("latest"), shown.map((it) => el("span", {}, it.textContent)));
  if (following) follow();
}

// For a table with nothing on it, whose game is all in what was said.
export const story = () => el(".recap", { "aria-hidden": "true" }, [...log.children].slice(-STORY).map((it) => el("p", {}, it.textContent)));

function follow() {
  log.scrollTop = log.scrollHeight;
  scrolled = log.scrollTop;
}

export const isLogOpen = () => document.body.classList.contains("logging");

export function toggleLog() {
  document.body.classList.toggle("logging");
  page.draw();
  follow();
}

log.addEventListener("scroll", () => {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END;
  following = atEnd || (following && log.scrollTop >= scrolled);
  scrolled = log.scrollTop;
  if (page.welcome) byId("newest").hidden = following;
});
new ResizeObserver(() => following && follow()).observe(log);
byId("latest").addEventListener("click", toggleLog);
