// The time that is left to react.

import { byId, fill } from "../dom.js";

const TICK = 100;

let timer;

export function setClock(open) {
  clearInterval(timer);
  byId("clock").hidden = !open?.seconds;
  if (!open?.seconds) return;
  const deadline = performance.now() + 1000 * open.left;
  const tick = () => {
    const left = Math.max(0, deadline - performance.now()) / 1000;
    byId("time").value = left / open.seconds;
    fill(byId("seconds"), `${Math.ceil(left)} s`);
  };
  tick();
  timer = setInterval(tick, TICK);
}
