// Narrows the moves of one question down to one, by things picked on the table and by words.
// A move is a list of parts, each with its text and the things that stand for it.

const isDie = (thing) => thing.startsWith("die:");
export const isSquare = (thing) => thing.startsWith("zone:");
const holds = (zone, card) => isSquare(zone) && card.startsWith(`${zone.replace("zone", "card")}:`);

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

  // The groups that are left once these things are picked, or null if they are not of this move.
  // Squares count in the move's own order: from here to there is not from there to here.
  left(move, things = this.things) {
    let groups = this.groups(move);
    for (const thing of things) {
      const next = groups.find((group) => (isSquare(thing) ? group.some(isSquare) : group.includes(thing)));
      if (!(isDie(thing) ? this.dice(move) : next)?.includes(thing)) return null;
      groups = groups.filter((group) => (isSquare(thing) ? group !== next : !group.some((it) => it === thing || holds(it, thing))));
    }
    return groups;
  }

  get candidates() {
    return (this.among ?? this.moves).filter((move) => this.left(move));
  }

  // The first of the things that would narrow the choice, and the moves that it leaves.
  narrowing(things) {
    const { candidates } = this;
    const fresh = things.filter((it) => isSquare(it) || !this.things.includes(it));
    const ways = fresh.map((thing) => ({ thing, moves: candidates.filter((move) => this.left(move, [...this.things, thing])) }));
    return ways.find((it) => it.moves.length);
  }

  get settled() {
    const [move, other] = this.candidates;
    return this.begun && !other ? move : null;
  }

  // What would narrow the choice further or, once it is settled, start another.
  get lit() {
    const [moves, picked] = this.settled ? [this.moves, []] : [this.candidates, this.things];
    const dice = new Set(moves.flatMap((move) => this.dice(move)));
    const next = moves.flatMap((move) => this.left(move, picked)[0] ?? []);
    return new Set([...next, ...(dice.size > 1 || moves.some((move) => move.choice) ? dice : [])]);
  }

  landingOn(things) {
    const lands = (move) => this.previews[move.id]?.lands.some((it) => things.includes(it));
    return this.begun ? (this.narrowing(things)?.moves ?? this.candidates).filter(lands) : [];
  }

  // Takes the first of the things that is in a legal move, and tells whether there was one.
  pick(things) {
    const narrowing = this.narrowing(things)?.thing;
    const thing = narrowing ?? things.find((it) => this.moves.some((move) => this.left(move, [it])));
    if (!thing) return false;
    if (!narrowing) this.clear();
    this.things.push(thing);
    return true;
  }

  // The squares that were picked after it go with it.
  drop(things) {
    const first = this.things.findIndex((thing) => things.includes(thing));
    this.things = this.things.filter((thing, at) => at < first || !(things.includes(thing) || isSquare(thing)));
    this.among = null;
  }
}
