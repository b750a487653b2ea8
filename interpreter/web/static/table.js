// One seat's page: it shows what the server sends, and sends back the id of a move.

import { byId, fill } from "./dom.js";
import { drawBar, notify } from "./table/bar.js";
import { setClock } from "./table/clock.js";
import { Decision } from "./table/decision.js";
import { fit } from "./table/fit.js";
import { hold } from "./table/guard.js";
import { drawHeader } from "./table/header.js";
import { keepingPlace, listenToKeys } from "./table/keys.js";
import { connect, send } from "./table/link.js";
import { clearLog, tell } from "./table/log.js";
import { animate } from "./table/motion.js";
import { page, say } from "./table/page.js";
import { showEndings } from "./table/results.js";
import { followRoom } from "./table/room.js";
import { drawScene, revealChoices } from "./table/scene.js";
import { drawTempo } from "./table/tempo.js";

// How long a new question takes no input. One that replaces a question that was still open takes
// longer, as a finger may be on its way to answer the old one.
const NEW_QUESTION = 500;
const REPLACED_QUESTION = 1000;

const handlers = {
  welcome(message) {
    Object.assign(page, { welcome: message, state: null });
    document.title = message.title;
    document.documentElement.lang = message.language;
    fill(byId("title"), message.title);
    document.body.classList.toggle("pieces", Object.values(message.faces).some((it) => it.piece));
    clearLog();
  },
  state(message) {
    const { state, decision } = page;
    const isNew = message.ticket !== state?.ticket || message.moves.length !== decision.offered;
    page.state = message;
    if (isNew) {
      if (message.moves.length) hold(decision?.isOpen ? REPLACED_QUESTION : NEW_QUESTION);
      if (decision?.isOpen || decision?.sent) page.reading = null;
      page.decision = new Decision(message);
      notify("");
    }
    const touched = [...message.motions.flatMap((it) => [it.from, it.to]), ...message.changed];
    if (touched.length) page.trail = new Set(touched);
    if (message.stalled) notify(say("web_fault"));
    setClock(message.window);
    tell(message);
    page.draw();
    // Nothing changes its size under a finger that is on its way.
    if (isNew) fit();
    if (isNew) revealChoices();
    animate(message);
    showEndings(message);
  },
  previews(message) {
    if (message.ticket !== page.state?.ticket) return;
    page.decision.learn(message);
    if (!page.decision.choice.begun) revealChoices();
  },
  confirmed(message) {
    if (message.ticket === page.state.ticket) page.decision.close();
  },
  refused(message) {
    page.decision.refused();
    notify(message.reason);
  },
};

page.send = send;
page.draw = () =>
  keepingPlace(() => {
    drawHeader();
    drawScene();
    drawBar();
    drawTempo();
    document.body.dataset.ticket = page.state.ticket;
  });

listenToKeys();
followRoom();
connect(handlers, (isExplained) => {
  if (page.state) page.decision.close();
  setClock(null);
  if (page.welcome) notify(isExplained ? "" : say("web_offline"));
});
