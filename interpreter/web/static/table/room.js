// What happens around the game: who is away, a seat given to a bot, the next game, a table gone.

import { byId, el, fill } from "../dom.js";
import { command } from "../lobby/presses.js";
import { ask, follow } from "../lobby/server.js";
import { say, series, speak } from "../lobby/words.js";
import { isHeard } from "./guard.js";
import { page } from "./page.js";

const EXCUSES = { missing: "missing", closed: "closed", broken: "damaged" };

// It is filled when the server says that the game is over, which may be after the result is shown.
const next = el(".next");

let first = null;
let spoken = false;

export const whatNext = () => next;

export const followRoom = () => follow((room) => room && show(room));

async function show(room) {
  first ??= room.name;
  const isAnother = room.name && room.name !== (page.welcome?.table ?? first);
  if (isAnother || room.state === "waiting") return location.reload();
  if (!spoken) await speak(room.language);
  spoken = true;
  const excuse = EXCUSES[room.state];
  if (excuse) byId("sheet").close();
  fill(next, again(room));
  fill(byId("room"), excuse ? el("p.alarm", {}, say(excuse)) : [standing(room), el(".next", {}, again(room))]);
}

function standing({ seats, seat, state }) {
  if (state === "over") return null;
  const away = seats.filter((it, number) => !it.bot && !it.present && number !== seat);
  return [
    seats[seat]?.bot && el("p.alarm", {}, say("seat_to_bot")),
    away.length > 0 && el("p", {}, say("absent", { players: series(away.map((it) => it.name)) })),
  ];
}

function again({ name, state, seats, seat }) {
  if (state !== "over" || seat === null) return null;
  if (!seats[seat].host) return el("p", {}, say("stay"));
  return command(say("again"), async () => isHeard() && ask("again", { table: name }), "offer");
}
