// A seat's link while it leads to no game: the wait for the start, or why there is none.

import { byId, el, fill } from "./dom.js";
import { company, starters } from "./lobby/company.js";
import { invitation } from "./lobby/links.js";
import { redraw } from "./lobby/presses.js";
import { follow } from "./lobby/server.js";
import { say, speak, words } from "./lobby/words.js";

const EXCUSES = { missing: "missing", closed: "closed", broken: "damaged" };

let spoken = null;
let heard = false;

function waiting(table) {
  const hosts = table.seats[table.seat]?.host;
  return [
    el("h2", {}, el("span", { role: "status" }, say(hosts ? "start_when_ready" : "host_starts"))),
    hosts && table.seats.some((seat) => !seat.taken) && invitation(table.invitation, table.shared),
    company(table),
    hosts && el(".buttons", {}, starters(table)),
    table.quick && el("p.hint", {}, say("quick_note")),
    table.seat !== null && el("p.hint", {}, say("own_link")),
  ];
}

async function show(listing) {
  if (listing && listing.state !== "waiting" && !EXCUSES[listing.state]) return location.reload();
  const language = listing?.language ?? spoken ?? "";
  if (language !== spoken) await speak(language);
  spoken = language;
  document.documentElement.lang = words.language;
  fill(byId("offline"), !listing && heard && say("offline"));
  if (!listing && heard) return;
  heard ||= Boolean(listing);
  document.title = byId("title").textContent = listing?.title ?? "Croupier";
  const excuse = EXCUSES[listing?.state ?? "missing"];
  redraw(byId("room"), el("section.panel", {}, excuse ? el("p", { role: "status" }, say(excuse)) : waiting(listing)));
}

if (location.pathname === "/") {
  await speak();
  fill(byId("room"), el("section.panel", {}, el("p", {}, say("no_link"))));
} else {
  follow(show);
}
