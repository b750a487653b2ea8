// What the host has entered. It outlasts a reload, an error and a change of game.

import { recall, remember } from "./memory.js";

const KEY = `draft ${location.pathname}`;

// A seat's `who` is "me", "friend", a kind of bot, or "kept" for the person at its `link`.
// `expansions` and `options` are by game, and `follows` names the table that is to be replaced.
export const draft = {
  game: null,
  expansions: {},
  options: {},
  count: 0,
  seats: [],
  language: null,
  seconds: "15",
  quick: false,
  follows: null,
  ...recall("sessionStorage", KEY),
};

export const keep = () => remember("sessionStorage", KEY, draft);

export const expansions = () => draft.expansions[draft.game] ?? [];

export function options() {
  draft.options[draft.game] ??= {};
  return draft.options[draft.game];
}

// Makes it fit what the game allows, forgetting nothing that another game may need.
export function fit(choices, friendly, language) {
  const { players, languages } = choices;
  draft.game = choices.game;
  draft.seated = Math.min(Math.max(draft.count, players[0]), players.at(-1));
  while (draft.seats.length < players.at(-1)) {
    const other = friendly ? "friend" : "mcts";
    draft.seats.push({ name: "", who: draft.seats.length ? other : "me" });
  }
  draft.spoken = [draft.language, language, "en"].find((code) => languages.includes(code));
}

export function startFrom(table, games) {
  const seat = ({ name, person, taken, link, kind }) =>
    person ? { name, link, who: taken || name ? "kept" : "friend" } : { name: "", who: kind === "bot" ? "mcts" : kind };
  if (games.some(({ name }) => name === table.game)) {
    draft.game = table.game;
    draft.expansions[table.game] = table.expansions;
    draft.options[table.game] = table.options;
  }
  const { name: follows, language, quick, window_seconds: seconds, seats } = table;
  Object.assign(draft, { follows, language, quick, seconds: String(seconds), count: seats.length, seats: seats.map(seat) });
}

export function leaveTable() {
  const stranger = (seat, number) => (seat.who === "kept" ? { name: seat.name, who: number ? "friend" : "me" } : seat);
  Object.assign(draft, { follows: null, seats: draft.seats.map(stranger) });
}

// People who are seated already come before bots and free seats, if there is no room for all.
export function seats() {
  const rows = draft.seats.slice(0, Math.max(draft.count, draft.seated));
  while (rows.length > draft.seated) {
    const spare = rows.findLastIndex(({ who }) => who !== "kept");
    rows.splice(spare < 0 ? -1 : spare, 1);
  }
  return rows;
}

export const invites = () => seats().some(({ who }) => who === "friend");

export function request(choices) {
  const seat = ({ name, who, link }) => {
    if (who === "kept") return { name, kind: "human", keep: link };
    return who === "me" || who === "friend" ? { name, kind: "human", host: who === "me" } : { name, kind: who };
  };
  return {
    game: draft.game,
    expansions: expansions(),
    seats: seats().map(seat),
    options: Object.fromEntries(choices.options.map((it) => [it.name, options()[it.name] ?? it.default])),
    language: draft.spoken,
    ...(choices.windows && { window_seconds: Number(draft.seconds), quick: draft.quick }),
    wait: invites(),
    ...(draft.follows && { follows: draft.follows }),
  };
}
