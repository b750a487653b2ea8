// One question, from the first thing picked up to the move that is sent.
// A choice of several steps is only rehearsed: the table hears of it when the last step is made.

import { Choice, isSquare } from "./choice.js";
import { hold, isDeliberate, isHeard } from "./guard.js";
import { page } from "./page.js";

const FEW = 8;
const NEW_STEP = 300;

export class Decision {
  constructor(state) {
    this.ticket = state.ticket;
    this.offered = state.moves.length;
    this.sent = false;
    this.stages = [];
    this.open(state, null);
  }

  // A stage has a scene, a question and moves. All but the first follow a step `taken`.
  open(scene, taken) {
    this.stages.push({ scene, taken, choice: new Choice(scene.moves), asked: new Set() });
    this.awaited = null;
    if (scene.moves.length && !taken) this.request({});
  }

  get stage() {
    return this.stages.at(-1);
  }

  get choice() {
    return this.stage.choice;
  }

  get scene() {
    return this.steps.length ? this.stage.scene : page.state;
  }

  get steps() {
    return this.stages.slice(1).map((stage) => stage.taken);
  }

  get path() {
    return this.steps.map((move) => move.id);
  }

  // Whether the steps so far have left everything where it was, as choosing several things does.
  get isUnmoved() {
    const cards = ({ table, players }) => JSON.stringify([table, ...players].map((it) => [it.zones, it.dice]));
    this.stage.isUnmoved ??= this.steps.length > 0 && cards(this.stage.scene) === cards(this.stages.at(-2).scene);
    return this.stage.isUnmoved;
  }

  get isOpen() {
    return !this.sent && this.choice.moves.length > 0;
  }

  get begun() {
    return this.choice.begun || this.steps.length > 0;
  }

  request(details) {
    page.send({ type: "preview", ticket: this.ticket, path: this.path, ...details });
  }

  // A tap on the table. `things` are what lies under the finger, the topmost first.
  // Tells whether it had to do with a move.
  tap(things) {
    if (!this.isOpen) return false;
    if (!isHeard()) return true;
    const { choice } = this;
    const isPicked = things.some((thing) => choice.things.includes(thing));
    const isAnother = choice.moves.some((move) => choice.groups(move)[0]?.includes(things[0]));
    const landing = isAnother ? [] : choice.landingOn(things);
    const narrows = choice.narrowing(things);
    if (isPicked && choice.settled) this.make(choice.settled);
    else if (isPicked && !things.some((thing) => isSquare(thing) && thing === narrows?.thing)) this.putDown(things);
    else if (landing.length === 1 && !isPicked) this.make(landing[0]);
    else if (landing.length && !narrows) this.narrow(landing);
    else if (choice.pick(things)) this.advance();
    else return false;
    return true;
  }

  putDown(things) {
    if (isDeliberate()) this.choice.drop(things);
    page.draw();
  }

  narrow(moves) {
    if (!isHeard()) return;
    this.choice.among = moves;
    this.advance();
  }

  // Fetches the previews that are now wanted. A step that is not the last needs no second tap.
  advance() {
    const { choice, asked } = this.stage;
    const few = choice.begun && choice.candidates.length <= FEW ? choice.candidates : [];
    const ids = few.map((move) => move.id).filter((id) => !choice.previews[id] && !asked.has(id));
    for (const id of ids) asked.add(id);
    if (ids.length) this.request({ ids });
    const move = choice.settled;
    if (move?.choice && choice.previews[move.id]?.goes_on) this.proceed(move);
    page.draw();
  }

  make(move) {
    if (!this.isOpen || !isDeliberate()) return;
    if (this.choice.previews[move.id] || page.state.window) return this.proceed(move);
    // Only its preview tells whether more steps follow.
    this.awaited = { move };
    this.request({ ids: [move.id] });
  }

  proceed(move) {
    if (this.choice.previews[move.id]?.goes_on) {
      if (!this.awaited?.isStep) this.request({ path: [...this.path, move.id] });
      this.awaited = { move, isStep: true };
    } else {
      this.submit(move);
    }
  }

  submit(move) {
    const [id, ...then] = [...this.path, move.id];
    this.sent = true;
    page.send({ type: "move", ticket: this.ticket, id, ...(then.length ? { then } : {}) });
    page.draw();
  }

  learn({ path, ids, previews, step }) {
    const { move, isStep } = this.awaited ?? {};
    if (!this.isOpen) return;
    if (isStep && String(path) === String([...this.path, move.id]) && step) {
      this.open(step, move);
      hold(NEW_STEP);
    }
    if (String(path) !== String(this.path)) return;
    Object.assign(this.choice.previews, previews);
    if (move && !isStep && ids?.includes(move.id)) this.proceed(move);
    else this.advance();
  }

  back() {
    if (!this.isOpen) return;
    if (!this.choice.begun && this.steps.length) this.stages.pop();
    this.choice.clear();
    this.awaited = null;
    page.draw();
  }

  startOver() {
    this.stages.length = 1;
    this.choice.clear();
    this.awaited = null;
    page.draw();
  }

  refused() {
    if (!this.sent) return;
    this.sent = false;
    this.startOver();
  }

  close() {
    this.sent = true;
    page.draw();
  }
}
