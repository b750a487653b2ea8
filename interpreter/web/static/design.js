// The designer's page under --watch. The table in its frame keeps up by its own socket.

import { byId, el, fill } from "./dom.js";
import { ask, follow } from "./lobby/server.js";
import { speak } from "./lobby/words.js";

const frame = byId("table");

let latest = {};
let refusal = null;

const quoted = (texts) => texts.map((text) => el("pre", {}, text));
const showErrors = () => fill(byId("errors"), quoted([refusal, ...(latest.errors ?? [])].filter(Boolean)));

async function send(command, body) {
  refusal = await ask(command, body).catch((error) => error.message);
  showErrors();
}

// A list is drawn anew only if it has changed, as that would close it.
function offer(id, entries, chosen) {
  const select = byId(id);
  if (select.dataset.shown === JSON.stringify([entries, chosen])) return;
  select.dataset.shown = JSON.stringify([entries, chosen]);
  fill(select, entries.map(([value, label]) => el("option", { value, selected: value === chosen }, label)));
}

function showControls({ table, players, counts, seat, others, language, languages }) {
  offer("seat", players.map((name, number) => [number, name]), seat);
  offer("language", languages.map((code) => [code, code]), language);
  offer("players", counts.map((count) => [count, `${count} ${count === 1 ? "player" : "players"}`]), players.length);
  byId("others").value = others;
  if (!frame.src) frame.src = `${location.pathname}/table`;
  // What was being read there, such as a result, is of the game before.
  if (table !== latest.table) frame.contentDocument?.querySelector("dialog[open]")?.close();
}

function show(listing) {
  if (!listing) return fill(byId("news"), "The server is not answering. This page keeps trying.");
  const { file, news, warnings, table } = listing;
  document.title = byId("file").textContent = file;
  byId("controls").hidden = !table;
  if (table) showControls(listing);
  if (table !== latest.table) refusal = null;
  latest = listing;
  fill(byId("news"), news);
  showErrors();
  byId("warnings").hidden = !warnings.length;
  fill(byId("count"), `${warnings.length} ${warnings.length === 1 ? "warning" : "warnings"}`);
  fill(byId("warned"), quoted(warnings));
}

const sit = () => send("sit", { seat: Number(byId("seat").value), others: byId("others").value, language: byId("language").value });

byId("seat").addEventListener("change", () => {
  // Whoever plays every seat would be moved straight back to the one that is asked.
  if (byId("others").value === "me") byId("others").value = "nobody";
  sit();
});
byId("others").addEventListener("change", sit);
byId("language").addEventListener("change", sit);
byId("back").addEventListener("click", () => send("back"));
byId("deal").addEventListener("click", () => send("deal", { players: Number(byId("players").value) }));
byId("scenario").addEventListener("submit", async (event) => {
  event.preventDefault();
  event.submitter.disabled = true;
  await send("scenario", { title: byId("name").value });
  event.submitter.disabled = false;
  if (!refusal) byId("name").value = "";
});

await speak("en");
follow(show);
