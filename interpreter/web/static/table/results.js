// The summary of a round, and the result of the game.

import { el } from "../dom.js";
import { face } from "./cards.js";
import { hold } from "./guard.js";
import { spoken } from "./log.js";
import { faceOf, page, say } from "./page.js";
import { whatNext } from "./room.js";
import { interrupt, showSheet } from "./sheet.js";

const LAST_MOVE = 700;

const dismissed = () => `dismissed ${location.pathname} ${page.welcome.table}`;

let summarised;
let concluded = false;

// The last move is given a moment to be seen.
export function showEndings({ summary, result, motions, changed }) {
  const soon = (show) => {
    const delay = motions.length + changed.length ? LAST_MOVE : 0;
    hold(delay);
    setTimeout(() => interrupt(show), delay);
  };
  summarised ??= Number(sessionStorage.getItem(dismissed()));
  if (summary && summary.number > summarised) {
    summarised = summary.number;
    soon(() => showSummary(summary));
  }
  if (result && !concluded) soon(showResult);
  concluded = Boolean(result);
}

function showSummary(summary) {
  const onClose = () => sessionStorage.setItem(dismissed(), summary.number);
  const body = [standings(summary), el("h3", {}, say("web_last_moves")), story(summary)];
  showSheet(say("web_round", summary), el(".summary", {}, body), { dismiss: say("web_continue"), onClose });
}

const story = ({ lines }) => el("ul.story", {}, lines.map((line) => el("li", {}, spoken(line, false))));

// Each column is a heading, and what a row has under it. One with nothing in it is left out.
function table(rows, columns) {
  const filled = columns.filter(([, cell]) => rows.some((row) => cell(row) !== null));
  const cellOf = (row, [key, cell]) => el(key === "web_player" ? "th" : "td", { scope: key === "web_player" && "row" }, cell(row));
  const heading = ([key]) => el("th", { scope: "col" }, page.welcome.phrases[key] ?? key);
  const line = (row) => el("tr", { flags: { won: row.won } }, filled.map((column) => cellOf(row, column)));
  return (filled.length > 1 || rows.some((row) => row.cards?.length)) && el("table", {}, el("thead", {}, el("tr", {}, filled.map(heading))), el("tbody", {}, rows.map(line)));
}

function shown({ cards }) {
  const label = `${say("web_shown")}: ${cards.map((kind) => faceOf(kind).title).join(", ")}`;
  return cards.length ? el("span.cards", { role: "img", "aria-label": label }, cards.map(face)) : null;
}

const standings = ({ rows }) =>
  table(rows, [
    ["web_player", (row) => [row.name, shown(row)]],
    ["web_gain", ({ gain }) => (gain > 0 ? `+${gain}` : gain)],
    ["web_score", (row) => row.score],
  ]);

// The parts of a score are rows, as there are often more of them than of players.
function breakdown({ parts, rows }) {
  const lines = parts.map((name, at) => ({ name, at }));
  const columns = rows.map((row) => [row.name, ({ at }) => row.parts[at]]);
  return parts.length > 0 && table(lines, [[say("web_score"), (line) => line.name], ...columns]);
}

export function showResult() {
  const { result } = page.state;
  const isLevel = result.rows.every((row) => row.rank === 1);
  const places = table(result.rows, [
    ["web_rank", (row) => (isLevel ? null : `${row.rank}${row.won ? " ★" : ""}`)],
    ["web_player", (row) => row.name],
    ["web_score", (row) => row.score],
    ...result.totals.map((name, at) => [name, (row) => row.totals[at]]),
  ]);
  const last = result.last_round;
  const body = [
    el("p.why", {}, result.why),
    places,
    breakdown(result),
    el("h3", {}, say("web_how_won")),
    result.goal.map((text) => el("p", {}, text)),
    last?.lines.length > 0 && [el("h3", {}, say("web_last_moves")), story(last)],
    el("p.aside", {}, result.verdict.slice(0, -1).join(" · ")),
  ];
  showSheet(result.verdict.at(-1), el(".result", {}, body), { dismiss: say("web_see_table"), actions: whatNext() });
}
