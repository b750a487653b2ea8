// Where the squares of a board lie, in widths of a square.

const ROW_OF_HEXAGONS = Math.sqrt(3) / 2;
const ROAD = 1.7;
const ROUNDS = 150;
const SVG = "http://www.w3.org/2000/svg";

const plans = new WeakMap();

export function planOf(board) {
  if (!plans.has(board)) plans.set(board, ({ hexagons, places }[board.shape] ?? grid)(board));
  return plans.get(board);
}

function grid({ rows, columns }) {
  const place = (it) => ({ "grid-area": `${it.row} / ${it.column} / span ${it.height} / span ${it.width}` });
  return { rows, columns, place };
}

// Each row lies half a cell further right than the one below.
function hexagons({ rows, columns }) {
  const place = (it) => ({ "--x": it.column - 1 + (rows - it.row) / 2, "--y": (it.row - 1) * ROW_OF_HEXAGONS });
  return { rows: (rows - 1) * ROW_OF_HEXAGONS + 1 / ROW_OF_HEXAGONS, columns: columns + (rows - 1) / 2, place };
}

function places({ links }) {
  const points = spread(links);
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs) - 0.1, Math.min(...ys) - 0.1];
  const [columns, rows] = [Math.max(...xs) - left + 1.1, Math.max(...ys) - top + 1.1];
  const centre = (at) => `${xs[at] - left + 0.5} ${ys[at] - top + 0.5}`;
  const roads = () => {
    const [picture, path] = ["svg", "path"].map((name) => document.createElementNS(SVG, name));
    path.setAttribute("d", links.flatMap((ends, from) => ends.map((to) => `M${centre(from)}L${centre(to)}`)).join(""));
    picture.setAttribute("viewBox", `0 0 ${columns} ${rows}`);
    picture.setAttribute("aria-hidden", "true");
    picture.append(path);
    return picture;
  };
  return { rows, columns, roads, place: (_, at) => ({ "--x": xs[at] - left, "--y": ys[at] - top }) };
}

// Stress majorization: places end up about as far apart as there are roads between them.
function spread(links) {
  const wanted = links.map((_, from) => distances(links, from));
  const beyond = Math.max(...wanted.flat().filter(Number.isFinite)) + 1;
  const points = links.map((_, at) => [Math.cos, Math.sin].map((of) => beyond * of((2 * Math.PI * at) / links.length)));
  for (let round = 0; round < ROUNDS && points.length > 1; round++) {
    for (const [at, [x, y]] of points.entries()) {
      let [sumX, sumY, weights] = [0, 0, 0];
      for (const [other, [u, v]] of points.entries()) {
        if (other === at) continue;
        const length = ROAD * Math.min(wanted[at][other], beyond);
        const stretch = length / (Math.hypot(x - u, y - v) || 1);
        sumX += (u + (x - u) * stretch) / length ** 2;
        sumY += (v + (y - v) * stretch) / length ** 2;
        weights += 1 / length ** 2;
      }
      points[at] = [sumX / weights, sumY / weights];
    }
  }
  return points;
}

function distances(links, from) {
  const found = links.map((_, at) => (at === from ? 0 : Infinity));
  const waiting = [from];
  for (const at of waiting) {
    for (const next of links[at].filter((it) => found[it] === Infinity)) {
      found[next] = found[at] + 1;
      waiting.push(next);
    }
  }
  return found;
}
