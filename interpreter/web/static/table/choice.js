// Narrows the moves of one question down to one, by things picked on the table and by words.
// A move is a list of parts, each with its text and the things that stand for it.

const isDie = (thing) => thing.startsWith("die:");

export class Choice {
  constructor(moves) {
    this.moves = moves;
    this.previews = {};
    this.clear();
  }

  clear() {
    this.things = [];
    this.among = null;
  }

  get begun() {
    return this.things.length > 0 || this.among !== null;
  }

  // The things of a move, in the order in which a hand would reach for them. Any one of a group will do.
  groups(move) {
    const named = move.parts.map((part) => part.things.filter((thing) => !isDie(thing)));
    return [this.previews[move.id]?.handles ?? [], ...named].filter((group) => group.length);
  }

  dice(move) {
    return move.parts.flatMap((part) => part.things.filter(isDie));
  }

  has(move, thing) {
    return this.groups(move).flat().includes(thing) || this.dice(move).includes(thing);
  }

  get candidates() {
    return (this.among ?? this.moves).filter((move) => this.things.every((it) => this.has(move, it)));
  }

  get settled() {
    const [move, other] = this.candidates;
    return this.begun && !other ? move : null;
  }

  // What would narrow the choice further or, once it is settled, start another.
  get lit() {
    const [moves, picked] = this.settled ? [this.moves, []] : [this.candidates, this.things];
    const isOpen = (group) => !group.some((thing) => picked.includes(thing));
    const dice = new Set(moves.flatMap((move) => this.dice(move)));
    const next = moves.flatMap((move) => this.groups(move).find(isOpen) ?? []);
    return new Set([...next, ...(dice.size > 1 || moves.some((move) => move.choice) ? dice : [])]);
  }

  landingOn(things) {
    const lands = (move) => this.previews[move.id]?.lands.some((it) => things.includes(it));
    return this.begun ? this.candidates.filter(lands) : [];
  }

  // Takes the first of the things that is in a legal move, and tells whether there was one.
  pick(things) {
    const within = (moves) => things.find((it) => moves.some((move) => this.has(move, it)));
    const narrowing = within(this.candidates);
    const thing = narrowing ?? within(this.moves);
    if (!thing) return false;
    if (!narrowing) this.clear();
    this.things.push(thing);
    return true;
  }

  drop(things) {
    this.things = this.things.filter((thing) => !things.includes(thing));
    this.among = null;
  }
}
