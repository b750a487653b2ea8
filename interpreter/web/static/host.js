// The host's page: opens tables, invites friends to them, and follows them.

import { byId, fill } from "./dom.js";
import { select } from "./lobby/fields.js";
import { reloadForm, tellForm } from "./lobby/form.js";
import { reachesFriends } from "./lobby/links.js";
import { recall, remember } from "./lobby/memory.js";
import { redraw } from "./lobby/presses.js";
import { follow } from "./lobby/server.js";
import { drawTables, reveal } from "./lobby/tables.js";
import { languageName, say, speak, words } from "./lobby/words.js";

let latest = null;

function draw() {
  const friendly = reachesFriends(latest.shared);
  fill(byId("reach"), !friendly && say("local"));
  tellForm({ tables: latest.tables, friendly, onOpened: reveal });
  drawTables(latest);
}

async function translate(language) {
  await speak(language);
  document.documentElement.lang = words.language;
  const entries = words.languages.map((code) => [code, languageName(code)]);
  const named = { "aria-label": say("page_language"), "aria-describedby": null };
  redraw(byId("tongue"), select("tongue", entries, words.language, choose, named));
}

async function choose(language) {
  remember("localStorage", "language", language);
  await translate(language);
  if (!latest) return;
  draw();
  reloadForm();
}

await translate(recall("localStorage", "language"));
follow((listing) => {
  fill(byId("offline"), listing?.state !== "open" && say("offline"));
  if (listing?.state !== "open") return;
  const isFirst = !latest;
  latest = listing;
  draw();
  if (isFirst) reloadForm();
});
