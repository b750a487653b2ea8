// Where the squares of a board lie, in widths of a square.

const ROW_OF_HEXAGONS = Math.sqrt(3) / 2;
const MARGIN = 0.2;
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

function places({ links, points }) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [-MARGIN, -MARGIN];
  const [columns, rows] = [xs, ys].map((all) => Math.max(...all) + 1 + 2 * MARGIN);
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
