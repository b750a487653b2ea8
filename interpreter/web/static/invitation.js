// An invitation: a friend takes a seat, and goes on to that seat's own link.

import { byId, el, fill } from "./dom.js";
import { company, isFree } from "./lobby/company.js";
import { clearErrors, errorFor, field, input, showError } from "./lobby/fields.js";
import { recall, remember } from "./lobby/memory.js";
import { command, once, redraw } from "./lobby/presses.js";
import { ask, follow } from "./lobby/server.js";
import { say, speak, words } from "./lobby/words.js";

const SEAT = `seat ${location.pathname}`;

const cards = new Map();

let typed = recall("localStorage", "name") ?? "";
let spoken = null;

async function sit(request) {
  const { link } = await ask("sit", request);
  remember("localStorage", SEAT, link);
  remember("localStorage", "name", typed);
  location.assign(`/table/${link}`);
}

function nameForm({ name: table }) {
  const key = `name ${table}`;
  const type = (text) => {
    typed = text;
  };
  const onsubmit = (event) => {
    event.preventDefault();
    clearErrors(form);
    once(() => sit({ table, name: typed }).catch(({ message }) => showError(form, { message, field: key })));
  };
  const name = input(key, "text", typed, type, { maxlength: 40, autocomplete: "nickname", enterkeyhint: "go" });
  const form = el("form.naming", { onsubmit }, field(say("your_name"), name), errorFor("form"), el("button.offer", {}, say("sit")));
  return form;
}

// The form stays in place while others come and go, so that a phone keeps its keyboard open.
function card(table) {
  if (!cards.has(table.name)) {
    const parts = [el(".part"), nameForm(table), el(".part")];
    cards.set(table.name, el("section.panel", { "data-key": table.name }, parts));
  }
  const [above, form, below] = cards.get(table.name).children;
  const claim = (seat, number) =>
    seat.name && !seat.taken && command(say("it_is_me"), () => sit({ table: table.name, seat: number }), "offer");
  redraw(
    above,
    el("h2", {}, table.title, el(`span.badge.${table.state}`, {}, say(table.state))),
    table.state === "broken" && el("p.error", {}, say("damaged")),
    company(table, claim),
  );
  form.hidden = !table.seats.some(isFree);
  redraw(
    below,
    table.seats.every((seat) => seat.taken) && el("p", {}, say("all_taken")),
    table.quick && el("p.hint", {}, say("quick_note")),
    table.spectators && el(".buttons", {}, el("a.offer.plain", { href: `/table/${table.spectators}` }, say("watch"))),
  );
  return cards.get(table.name);
}

// A seat that this browser has taken before, if its link still leads somewhere.
async function wayBack() {
  const href = `/table/${recall("localStorage", SEAT)}`;
  const isThere = recall("localStorage", SEAT) && (await fetch(href, { method: "HEAD" })).ok;
  return isThere && el("section.panel", {}, el("a.offer", { href }, say("back_to_seat")));
}

follow(async (listing) => {
  const language = listing?.tables?.[0]?.language ?? spoken ?? "";
  if (language !== spoken) {
    await speak(language);
    cards.clear();
  }
  spoken = language;
  document.documentElement.lang = words.language;
  fill(byId("offline"), !listing && say("offline"));
  if (!listing) return;
  const back = await wayBack();
  const shown = listing.tables?.map(card) ?? [];
  const nothing = el("section.panel", {}, el("p", { role: "status" }, say(listing.tables ? "no_tables" : listing.state)));
  const list = byId("tables");
  redraw(byId("notes"), back || (!shown.length && nothing));
  if (shown.length !== list.children.length || shown.some((it) => it.parentNode !== list)) fill(list, shown);
});
