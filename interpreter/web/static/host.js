// The host's page: opens tables, shows their links, and hands seats to bots.

import { byId, el, fill } from "./dom.js";

const form = byId("form");
const KINDS = { human: "a person", mcts: "a searching bot", random: "a random bot" };
let choices;

async function ask(command, body = {}) {
  const request = { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`${location.pathname}/${command}`, request);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const guarded = (work) => async (event) => {
  fill(byId("notice"));
  try {
    await work(event);
  } catch (error) {
    fill(byId("notice"), error.message);
  }
};

// Redrawing the form keeps what has been entered.
const entered = (name, usual) => form.elements.namedItem(name)?.value ?? usual;
const field = (label, input) => el("label", {}, el("span", {}, label), input);

function select(name, values, usual, properties = {}, show = String) {
  const chosen = entered(name, String(usual));
  const option = (value) => el("option", { value, selected: String(value) === chosen }, show(value));
  return el("select", { name, ...properties }, values.map(option));
}

function number(name, min, max, usual) {
  return el("input", { type: "number", name, min, max, required: true, value: entered(name, usual) });
}

function drawSeats() {
  const { players, kinds } = choices;
  const count = select("count", players, players[0], { onchange: drawSeats });
  const row = (_, seat) =>
    el(
      ".row",
      {},
      el("input", {
        name: `name ${seat}`,
        value: entered(`name ${seat}`, ""),
        maxlength: 40,
        placeholder: `Seat ${seat + 1}`,
        "aria-label": `Name in seat ${seat + 1}`,
      }),
      select(`kind ${seat}`, kinds, seat ? "mcts" : "human", { "aria-label": `Seat ${seat + 1}` }, kind),
    );
  const rows = Array.from({ length: Number(count.value) }, row);
  fill(byId("seats"), el("legend", {}, "Seats"), field("Players", count), rows);
}

const kind = (name) => KINDS[name] ?? name;
const expansions = () => new FormData(form).getAll("expansion");

function optionField({ name, values, low, high, default: usual }) {
  const key = `option ${name}`;
  const input = values ? select(key, values, usual) : number(key, low, high, usual);
  return field(name.replaceAll("_", " "), input);
}

async function drawChoices() {
  choices = await ask("choices", { expansions: expansions() });
  drawSeats();
  const { options, languages, windows } = choices;
  fill(byId("options"), options.length > 0 && [el("legend", {}, "Options"), options.map(optionField)]);
  fill(
    byId("settings"),
    el("legend", {}, "Table"),
    field("Language", select("language", languages, "en")),
    windows && field("Seconds to react", number("seconds", 1, 600, 8)),
  );
}

function link(token) {
  const href = `${location.origin}/table/${token}`;
  const select = (event) => event.target.select();
  return [
    el("input", { readonly: true, value: href, onfocus: select, "aria-label": "Link" }),
    el("a", { href, target: "_blank", rel: "noreferrer" }, "Open"),
  ];
}

function button(label, command, body, warning) {
  const onclick = guarded(async () => {
    if (warning && !confirm(warning)) return;
    await ask(command, body);
    await drawTables();
  });
  return el("button.offer.plain", { type: "button", onclick }, label);
}

function tableCard({ name: table, title, state, seats, spectators }) {
  const row = ({ name, link: token, bot }, seat) =>
    el(
      ".row",
      {},
      el("b", {}, name),
      token ? link(token) : el("span", {}, "a bot"),
      token && button(bot ? "Give back" : "Hand to a bot", "hand-over", { table, seat, bot: !bot }),
    );
  return el(
    "section",
    {},
    el("h2", {}, `Table ${table}: ${title}`, el("span.badge", {}, state)),
    seats.map(row),
    el(".row", {}, el("b", {}, "Spectators"), link(spectators)),
    button("Close the table", "close", { table }, "Close this table, and delete its game?"),
  );
}

async function drawTables() {
  const tables = await ask("tables");
  const advice = "Send each player their own link: whoever has it sees that seat's cards.";
  fill(byId("tables"), tables.length > 0 && el("p", {}, advice), tables.map(tableCard));
}

async function openTable(event) {
  event.preventDefault();
  const seat = (_, n) => ({ name: entered(`name ${n}`), kind: entered(`kind ${n}`) });
  await ask("open", {
    expansions: expansions(),
    seats: Array.from({ length: Number(entered("count")) }, seat),
    options: Object.fromEntries(choices.options.map(({ name }) => [name, entered(`option ${name}`)])),
    language: entered("language"),
    window_seconds: Number(entered("seconds", 8)),
  });
  await drawTables();
  byId("tables").scrollIntoView({ block: "nearest" });
}

form.addEventListener("submit", guarded(openTable));
guarded(async () => {
  await drawChoices();
  document.title = choices.title;
  fill(byId("title"), choices.title);
  const box = (value) =>
    field(value, el("input", { type: "checkbox", name: "expansion", value, onchange: guarded(drawChoices) }));
  const titles = choices.expansions;
  fill(byId("expansions"), titles.length > 0 && [el("legend", {}, "Expansions"), titles.map(box)]);
  await drawTables();
})();
