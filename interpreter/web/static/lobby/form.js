// The host's form, which opens a table or puts another game on one.

import { byId, el } from "../dom.js";
import { draft, expansions, fit, invites, keep, leaveTable, request, startFrom } from "./draft.js";
import { clearErrors, errorFor, showError } from "./fields.js";
import { once, redraw } from "./presses.js";
import { expansionSection, gameSection, optionSection, seatSection, tableSection } from "./sections.js";
import { ask } from "./server.js";
import { say, series, words } from "./words.js";

const form = byId("form");

let choices;
let loading;
let host = { tables: [], friendly: false };

const followed = () => host.tables.find(({ name }) => name === draft.follows);

// `friendly` says that friends can reach the server, and `onOpened` is given each new table.
export function tellForm(news) {
  host = news;
  if (draft.follows && !followed() && !form.dataset.sending) leave();
}

export function reloadForm() {
  const asked = ask("choices", { ...(draft.game && { game: draft.game }), expansions: expansions() });
  const mine = asked.then(
    (answer) => {
      if (loading !== mine) return;
      choices = answer;
      document.title = byId("title").textContent = choices.games.length > 1 ? "Croupier" : choices.title;
      draw();
    },
    (error) => loading === mine && recover(error),
  );
  loading = mine;
  return mine;
}

// A draft may name what the server no longer offers, or expansions that do not go together.
async function recover(error) {
  if (error.field && (expansions().length || draft.game)) {
    if (error.field === "expansions") draft.expansions[draft.game] = expansions().slice(0, -1);
    else draft.game = null;
    await reloadForm();
  }
  if (!choices) redraw(form, errorFor("form"));
  showError(form, error);
}

export async function changeGame(table) {
  startFrom(table, choices.games);
  await reloadForm();
  form.scrollIntoView({ block: "start" });
  form.querySelector("select, input").focus({ preventScroll: true });
}

function leave() {
  leaveTable();
  if (choices) draw();
}

function draw() {
  fit(choices, host.friendly, words.language);
  keep();
  redraw(
    form,
    el("h2", {}, draft.follows ? say("next_at", { table: draft.follows }) : say("new_table")),
    gameSection(choices, reloadForm),
    expansionSection(choices, reloadForm),
    seatSection(choices, draw),
    optionSection(choices),
    tableSection(choices),
    errorFor("form"),
    el(
      ".buttons",
      {},
      el("button.offer", {}, say(invites() ? "open" : "start")),
      draft.follows && el("button.offer.plain", { type: "button", onclick: leave }, say("cancel")),
    ),
  );
}

// Nothing is lost without a word: neither a game in play nor somebody's seat.
function mayReplace(table, { seats }) {
  const people = table.seats.filter((seat) => seat.person && seat.taken);
  const left = people.filter(({ link }) => !seats.some((seat) => seat.keep === link));
  const names = (some) => series(some.map((seat) => seat.name));
  const warnings = [
    table.state === "playing" && say("ends_game", { title: table.title, players: names(table.seats) }),
    left.length > 0 && say("unseats", { players: names(left) }),
  ].filter(Boolean);
  return !warnings.length || confirm(warnings.join("\n\n"));
}

async function submit() {
  await loading;
  clearErrors(form);
  const body = request(choices);
  if (followed() && !mayReplace(followed(), body)) return;
  form.dataset.sending = "true";
  try {
    const table = await ask("open", body);
    leave();
    host.onOpened(table);
  } catch (error) {
    showError(form, error);
  } finally {
    delete form.dataset.sending;
  }
}

form.addEventListener("input", keep);
form.addEventListener("change", keep);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  once(submit);
});
