// Narrows the legal moves down to one, by things clicked on the table and by words.
// A move is a list of parts, each with its text and the things that stand for it.

const ROOMY = 8;

const has = (move, thing) => move.parts.some((part) => part.things.includes(thing));
const isSubject = (thing) => !/^(seat|number):/.test(thing);
const texts = (move) => move.parts.map((part) => part.text);

export class Choice {
  constructor(moves) {
    this.moves = moves;
    this.clear();
  }

  clear() {
    this.things = [];
    this.words = [];
  }

  get begun() {
    return this.things.length + this.words.length > 0;
  }

  get candidates() {
    return this.moves.filter(
      (move) =>
        this.things.every((thing) => has(move, thing)) &&
        this.words.every((word, index) => move.parts[index]?.text === word),
    );
  }

  // The things that would narrow the choice further. A seat or a number waits for its card.
  get lit() {
    const lit = new Set();
    for (const move of this.candidates) {
      const things = move.parts.flatMap((part) => part.things);
      const subjectFirst = !this.begun && things.some(isSubject);
      for (const thing of things) {
        if (!subjectFirst || !thing.startsWith("seat:")) lit.add(thing);
      }
    }
    return lit;
  }

  // Whether the thing is in any legal move.
  click(thing) {
    if (this.things.includes(thing)) {
      this.things = this.things.filter((other) => other !== thing);
    } else if (this.candidates.some((move) => has(move, thing))) {
      this.things.push(thing);
    } else if (this.moves.some((move) => has(move, thing))) {
      this.clear();
      this.things.push(thing);
    } else {
      return false;
    }
    return true;
  }

  // The move that the clicks so far can only mean.
  get settled() {
    const [move, other] = this.candidates;
    if (!move || other || !this.things.length) return null;
    // Only a die goes without saying: a card and its target are each clicked.
    const clicked = ({ things }) =>
      things.every((thing) => thing.startsWith("number:")) ||
      things.some((thing) => this.things.includes(thing));
    return move.parts.every(clicked) ? move : null;
  }

  // What to offer as buttons: single moves, or groups that start with the same words.
  get offers() {
    // What cannot be clicked on the table comes first.
    const onTable = (move) => move.parts.some((part) => part.things.some(isSubject));
    const moves = this.candidates.sort((a, b) => onTable(a) - onTable(b));
    if (moves.length <= ROOMY) return { heading: [], offers: moves.map((move) => offer([move], 0)) };
    const depth = sharedWords(moves);
    const groups = new Map();
    for (const move of moves) {
      const word = move.parts[depth]?.text;
      groups.set(word, [...(groups.get(word) ?? []), move]);
    }
    const offers = [...groups.values()].map((group) => offer(group, depth));
    return { heading: texts(moves[0]).slice(0, depth), offers };
  }
}

function sharedWords(moves) {
  const first = texts(moves[0]);
  const differs = (_, index) => moves.some((move) => move.parts[index]?.text !== first[index]);
  const index = first.findIndex(differs);
  return index < 0 ? first.length : index;
}

function offer(group, skipped) {
  const words = texts(group[0]).slice(0, sharedWords(group));
  const single = group.length === 1;
  return {
    label: (words.slice(skipped).join(" ") || words.join(" ")) + (single ? "" : " …"),
    help: single || words.length > 1 ? group[0].help : "",
    move: single ? group[0] : null,
    words,
  };
}
