// Cards, zones, dice and boards. `table` says what is lit and picked, and takes the clicks.

import { el } from "./dom.js";

const HELD = 12;
const PIPS = [[], [5], [3, 7], [3, 5, 7], [1, 3, 7, 9], [1, 3, 5, 7, 9], [1, 3, 4, 6, 7, 9]];

export function clickable(tag, table, { thing, said, label }, properties, ...children) {
  const lit = table.lit.has(thing);
  const picked = table.picked.includes(thing);
  return el(
    `button${tag}`,
    {
      ...properties,
      type: "button",
      flags: { ...properties.flags, lit, picked },
      tabindex: lit ? 0 : -1,
      "aria-label": label,
      "aria-pressed": lit ? String(picked) : null,
      "data-thing": thing,
      onclick: (event) => {
        event.stopPropagation();
        table.click(thing, said);
      },
    },
    ...children,
  );
}

function card(table, it, zone) {
  if (!it.text) {
    const label = `${zone.label} ${it.place} ${it.marks}`.trim();
    const face = it.marks || (table.lit.has(it.thing) && it.place);
    return clickable(".card.back", table, { ...it, label }, {}, face);
  }
  const properties = { title: [it.text, it.help].filter(Boolean).join(": ") };
  properties.style = { "--ink": it.colour };
  const named = { ...it, label: `${it.text}, ${zone.label}` };
  const wordy = it.text.split(" ").some((word) => word.length > 9);
  properties.flags = { wordy, brief: !it.piece && it.text.length <= 2, pale: it.pale };
  if (it.piece) return clickable(".piece", table, named, properties, el("span", {}, it.symbol));
  return clickable(
    ".card",
    table,
    named,
    properties,
    el("span.face", { "aria-hidden": "true" }, it.symbol),
    el("span.name", {}, it.text),
  );
}

// A pile shows its top alone, unless it is opened or there is something in it to choose.
export function zone(table, it, { spread = false } = {}) {
  const known = it.cards.filter((each) => each.text);
  const choosing = it.cards.some((each) => table.lit.has(each.thing));
  const long = it.cards.length > 1 && !it.cards.some((c) => c.piece);
  const stackable = long && !spread && !choosing && (it.ordered || (!known.length && it.cards.length > HELD));
  const stacked = stackable && !table.opened.has(it.key);
  const cards = (stacked ? it.cards.slice(0, 1) : it.cards).map((each) => card(table, each, it));
  const deeper = it.cards.filter((each, index) => index && each.text);
  const toggle = () => table.toggle(it.key);
  return el(
    "section.zone",
    { flags: { stacked, empty: !it.cards.length }, style: { "--tint": it.colour } },
    el(".cards", {}, cards, !cards.length && el(".hollow")),
    el(
      "p.caption",
      {},
      table.lit.has(it.thing) ? clickable(".chip", table, it, {}, it.label) : it.label,
      el("b", {}, it.cards.length),
      stackable &&
        deeper.length > 0 &&
        el(
          "button.more",
          { onclick: toggle, "aria-expanded": String(!stacked), "aria-label": it.label },
          stacked ? "▸" : "◂",
        ),
    ),
    stacked &&
      deeper.length > 0 &&
      known.length < it.cards.length &&
      el("p.known", {}, deeper.map((each) => `#${each.place} ${each.text}`).join(", ")),
  );
}

export function dice(table, it) {
  const usable = new Set(it.values.map((value) => `number:${value}`).filter((d) => table.lit.has(d)));
  const die = (value) => {
    const thing = `number:${value}`;
    const flags = { marked: usable.size === 1 && usable.has(thing) };
    const pips = PIPS[value]?.map((at) => el(`i.at${at}`));
    return clickable(".die", table, { thing, label: `${it.label}: ${value}` }, { flags }, pips ?? value);
  };
  return it.values.length > 0 && el(".dice", {}, it.values.map(die));
}

export function grid(table, it) {
  const cell = (each) =>
    clickable(".cell", table, each, { style: { "--ink": each.colour } }, each.text);
  return el(".grid", { style: { "--columns": it.columns }, role: "group" }, it.cells.map(cell));
}

export function board(table, it, zones) {
  const square = (each) => {
    const held = zones.get(each.zone);
    const style = {
      "grid-area": `${each.row} / ${each.column} / span ${each.height} / span ${each.width}`,
      "--tint": each.colour,
    };
    const flags = { tinted: each.colour, roomy: each.width > 1 && each.height > 1 };
    return el(
      ".square",
      { style, flags, title: each.label },
      el("span.number", {}, each.text),
      table.lit.has(each.thing) && clickable(".target", table, each, {}),
      held?.cards.map((piece) => card(table, piece, held)),
    );
  };
  const style = { "--columns": it.columns, "--rows": it.rows };
  return el(".board", { style }, it.squares.map(square));
}
