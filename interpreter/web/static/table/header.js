// Whose turn it is, and the buttons for the rules and the log.

import { byId, el, fill } from "../dom.js";
import { showGuide } from "./guide.js";
import { isLogOpen, toggleLog } from "./log.js";
import { page, say } from "./page.js";

export function drawHeader() {
  const { state, welcome } = page;
  const isOwn = state.turn === welcome.seat;
  const whose = isOwn ? say("web_your_turn") : say("web_turn", { player: state.players[state.turn].label });
  const turn = state.together ? say("web_together") : whose;
  const tool = (key, onclick, more) => el("button.tool", { type: "button", id: key, "data-key": key, onclick, ...more }, say(key));
  fill(byId("status"), welcome.seat === null && `${say("web_watching")} · `, state.result ? say("game_over") : turn);
  fill(byId("tools"), tool("web_help", showGuide), tool("web_log", toggleLog, { "aria-expanded": String(isLogOpen()) }));
}
