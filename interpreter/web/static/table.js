// One seat's page: it shows what the server sends, and sends back the id of a move.

import { Choice } from "./choosing.js";
import { byId, el, fill } from "./dom.js";
import { board, clickable, dice, grid, zone } from "./pieces.js";

const GONE = 4404;
const LOG_LENGTH = 400;

let socket, welcome, state, deadline;
let choice = new Choice([]);
let sent = false;
const opened = new Set();

const say = (key, holes = {}) => welcome.phrases[key].replace(/\{(\w+)\}/g, (_, k) => holes[k]);

function connect() {
  socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${location.pathname}/socket`);
  socket.onmessage = (event) => {
    const message = JSON.parse(event.data);
    handlers[message.type](message);
  };
  socket.onclose = (event) => {
    choice = new Choice([]);
    if (state) draw();
    if (welcome) notify(say(event.code === GONE ? "web_gone" : "web_offline"));
    if (event.code !== GONE) setTimeout(connect, 1000);
  };
}

const handlers = {
  welcome(message) {
    welcome = message;
    state = undefined;
    document.title = message.title;
    document.documentElement.lang = message.language;
    fill(byId("title"), message.title);
    fill(byId("log"));
  },
  state(message) {
    if (message.ticket !== state?.ticket || message.moves.length !== choice.moves.length) {
      choice = new Choice(message.moves);
      sent = false;
      notify("");
    }
    state = message;
    deadline = message.window && performance.now() + 1000 * message.window.left;
    if (message.stalled) notify(say("web_fault"));
    tell(message.log);
    draw();
    document.querySelector("main .lit")?.scrollIntoView({ block: "nearest" });
  },
  confirmed(message) {
    if (message.ticket !== state.ticket) return;
    choice = new Choice([]);
    draw();
  },
  refused(message) {
    sent = false;
    choice.clear();
    notify(message.reason);
    draw();
  },
};

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function play(move) {
  if (sent) return;
  sent = true;
  send({ type: "move", ticket: state.ticket, id: move.id });
  draw();
}

const notify = (text) => fill(byId("notice"), text);

function tell(lines) {
  const log = byId("log");
  const piece = ([text, role]) => el(`span.as-${role}`, {}, text);
  log.append(...lines.map((line) => el("li", {}, line.map(piece))));
  while (log.children.length > LOG_LENGTH) log.firstChild.remove();
  if (lines.length) fill(byId("latest"), lines.at(-1).map(piece));
  log.scrollTop = log.scrollHeight;
}

function controls() {
  return {
    lit: sent ? new Set() : choice.lit,
    picked: choice.things,
    opened,
    toggle(key) {
      if (!opened.delete(key)) opened.add(key);
      draw();
    },
    click(thing, said) {
      notify("");
      if (!choice.click(thing)) return said && send({ type: "why", thing: said });
      return choice.settled ? play(choice.settled) : draw();
    },
  };
}

function area(table, it, options) {
  const offBoard = it.zones.filter((each) => !each.placed && (!each.quiet || table.lit.has(each.thing)));
  return [
    offBoard.length > 0 && el(".zones", {}, offBoard.map((each) => zone(table, each, options))),
    it.grids.map((each) => grid(table, each)),
    it.dice.map((each) => dice(table, each)),
    it.facts.length > 0 && el("ul.facts", {}, it.facts.map((fact) => el("li", {}, fact))),
  ];
}

function seat(table, player, number) {
  const own = number === welcome.seat;
  const onTurn = number === state.turn && !state.result;
  const badges = [
    own && say("web_you"),
    player.bot && say("web_bot"),
    player.out && say("out"),
    player.score !== null && player.score_text,
  ];
  return el(
    "section.seat",
    { flags: { own, turn: onTurn, out: player.out }, style: { "--seat": player.colour } },
    el(
      "header",
      {},
      clickable(".who", table, player, {}, onTurn && el("span.arrow", {}, "▶"), player.label),
      player.symbol && el("span.piece.side", { style: { "--ink": player.colour } }, el("span", {}, player.symbol)),
      badges.filter(Boolean).map((text) => el("span.badge", {}, text)),
    ),
    area(table, player, { spread: own }),
  );
}

function actions() {
  if (sent || !choice.moves.length) return [];
  const { heading, offers } = choice.offers;
  const button = ({ label, help, move, words }) => {
    const narrow = () => {
      choice.words = words;
      draw();
    };
    const properties = { title: help, "data-move": move?.id, "data-thing": `offer:${label}` };
    return el("button.offer", { ...properties, onclick: move ? () => play(move) : narrow }, label);
  };
  return [
    heading.length > 0 && el("span.heading", {}, heading.join(" ")),
    offers.map(button),
    choice.begun && el("button.offer.plain", { onclick: startOver }, say("web_back")),
  ];
}

function startOver() {
  choice.clear();
  draw();
}

function question() {
  if (state.result) return say("game_over");
  if (choice.moves.length) return state.question || say("web_your_move");
  if (state.window) return say("web_window");
  return say("web_waiting", { player: state.players[state.deciding].label });
}

function result({ verdict, rows }) {
  const row = (it) =>
    el(
      "tr",
      { flags: { won: it.won } },
      el("td", {}, it.won ? "★" : it.rank),
      el("th", {}, it.name),
      el("td.points", {}, it.score),
      el("td.parts", {}, it.parts),
    );
  return el(
    "section.result",
    {},
    el("h2", {}, verdict.at(-1)),
    el("table", {}, rows.map(row)),
    el("p", {}, verdict.slice(0, -1).join(" · ")),
  );
}

function draw() {
  const focused = document.activeElement?.dataset.thing;
  const table = controls();
  const seats = state.players.map((player, number) => seat(table, player, number));
  const zones = new Map([state.table, ...state.players].flatMap((a) => a.zones.map((z) => [z.key, z])));
  const own = welcome.seat;
  fill(byId("others"), own === null ? seats : [...seats.slice(own + 1), ...seats.slice(0, own)]);
  fill(byId("own"), seats[own]);
  fill(
    byId("middle"),
    state.result && result(state.result),
    welcome.board && board(table, welcome.board, zones),
    el(".shared", {}, area(table, state.table)),
  );
  const turn = say("web_turn", { player: state.players[state.turn].label });
  fill(byId("status"), own === null && `${say("web_watching")} · `, !state.result && turn);
  fill(byId("question"), question());
  fill(byId("offers"), actions());
  document.body.classList.toggle("asked", !sent && choice.moves.length > 0);
  document.body.classList.toggle("boarded", Boolean(welcome.board));
  const zonesShown = state.players[0].zones.filter((each) => !each.placed && !each.quiet);
  document.body.classList.toggle("crowded", zonesShown.length > 2);
  document.body.dataset.ticket = state.ticket;
  countDown();
  // Drawing replaces the elements, and somebody at a keyboard must not lose their place.
  if (focused) {
    const same = [...document.querySelectorAll(".lit, .offer")].find((e) => e.dataset.thing === focused);
    (same ?? byId("question")).focus({ preventScroll: true });
  }
}

function countDown() {
  byId("clock").hidden = !state?.window;
  if (!state?.window) return;
  const left = Math.max(0, deadline - performance.now()) / 1000;
  byId("time").value = left / state.window.seconds;
  fill(byId("seconds"), `${Math.ceil(left)} s`);
}

document.addEventListener("keydown", (event) => event.key === "Escape" && state && startOver());
setInterval(countDown, 100);
connect();
