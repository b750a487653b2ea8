// Tells a press that was meant from a bounce, or from one that was aimed at something now gone.
// A press counts from when the finger came down, however late a busy page hears of it.

const BOUNCE = 350;

let heldUntil = 0;
let timer;
let down = null;
let press = { at: -Infinity, gap: Infinity };

export function hold(milliseconds) {
  heldUntil = Math.max(heldUntil, performance.now() + milliseconds);
  document.body.classList.add("held");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("held"), heldUntil - performance.now());
}

// Whether the press that is being handled may pick something up.
export const isHeard = () => press.at >= heldUntil;

// Whether it may also make a move.
export const isDeliberate = () => isHeard() && press.gap >= BOUNCE;

function noteDown(event) {
  down = event.timeStamp;
}

function noteClick(event) {
  const at = event.detail && down !== null ? down : event.timeStamp;
  press = { at, gap: at - press.at };
  down = null;
}

document.addEventListener("pointerdown", noteDown, true);
document.addEventListener("click", noteClick, true);
document.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault(), true);
