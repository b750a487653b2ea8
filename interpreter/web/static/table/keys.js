// Play by keyboard: the arrows go from thing to thing, and Escape goes back a step.

import { byId } from "../dom.js";
import { page } from "./page.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ASKEW = 3;

const keyed = () => [...document.querySelectorAll("[data-key]")].filter((it) => it.offsetParent);
const scrollers = () => [...document.querySelectorAll("[data-scroll]")];

// Drawing replaces the elements, and nobody must lose their place by it.
export function keepingPlace(draw) {
  const focused = document.activeElement;
  const key = focused?.dataset.key;
  const twin = keyed().filter((it) => it.dataset.key === key).indexOf(focused);
  const scrolled = new Map(scrollers().map((it) => [it.dataset.scroll, [it.scrollLeft, it.scrollTop]]));
  draw();
  for (const it of scrollers()) it.scrollTo(...(scrolled.get(it.dataset.scroll) ?? [0, 0]));
  if (key && !focused.isConnected) {
    const same = keyed().filter((it) => it.dataset.key === key);
    (same[twin] ?? same[0] ?? byId("question")).focus({ preventScroll: true });
  }
}

function step([across, down]) {
  const centre = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = centre(document.activeElement);
  const cost = (node) => {
    const [dx, dy] = [centre(node)[0] - x, centre(node)[1] - y];
    const ahead = dx * across + dy * down;
    return ahead > 1 ? ahead + ASKEW * Math.abs(dx * down + dy * across) : Infinity;
  };
  const costs = keyed().map((node) => [cost(node), node]);
  const [least, nearest] = costs.reduce((a, b) => (b[0] < a[0] ? b : a), [Infinity]);
  if (least < Infinity) nearest.focus();
}

export function listenToKeys() {
  document.addEventListener("keydown", (event) => {
    if (!page.state || byId("sheet").open) return;
    if (event.key === "Escape") {
      page.reading = null;
      page.decision.back();
      page.draw();
    } else if (event.key in ARROWS && event.target.matches("button[data-key], #question")) {
      event.preventDefault();
      step(ARROWS[event.key]);
    }
  });
}
