// The parts of the host's form. `reload` is for a change after which there are other choices.

import { el } from "../dom.js";
import { draft, expansions, options, seats } from "./draft.js";
import { checkbox, errorFor, field, group, input, select } from "./fields.js";
import { capital, languageName, say } from "./words.js";

const sentence = (text) => text && (/[.!?…]$/.test(text) ? text : `${text}.`);

export function gameSection({ games, about }, reload) {
  const choose = (name) => {
    draft.game = name;
    reload();
  };
  if (games.length === 1) return [about && el("p.hint", {}, capital(about)), errorFor("game")];
  const entries = games.map(({ name, title }) => [name, title]);
  return field(say("game"), select("game", entries, draft.game, choose), about);
}

export function expansionSection(choices, reload) {
  const box = ({ title, about, adds }) => {
    const toggle = (on) => {
      draft.expansions[draft.game] = [...expansions().filter((it) => it !== title), ...(on ? [title] : [])];
      reload();
    };
    return field(title, checkbox(`expansion ${title}`, expansions().includes(title), toggle), sentence(about), ...adds);
  };
  return choices.expansions.length > 0 && group(say("expansions"), choices.expansions.map(box), errorFor("expansions"));
}

export function seatSection({ players, kinds }, draw) {
  const bots = kinds.filter((kind) => kind !== "human");
  const label = (who) => (["me", "friend", "kept", "mcts", "random"].includes(who) ? say(`who_${who}`) : who);
  const row = (seat, number) => {
    const whos = [...(seat.link && draft.follows ? ["kept"] : []), "me", "friend", ...bots];
    const rename = (name) => Object.assign(seat, { name });
    const change = (who) => draw(Object.assign(seat, { who }));
    const placeholder = say({ me: "your_name", friend: "any_friend" }[seat.who] ?? "name");
    const named = { placeholder, maxlength: 40, autocomplete: "off", "aria-label": say("name_in", { number: number + 1 }) };
    const entries = whos.map((who) => [who, label(who)]);
    return el(
      ".field",
      {},
      el(
        ".pair",
        {},
        select(`who ${number}`, entries, seat.who, change, { "aria-label": say("seat", { number: number + 1 }) }),
        input(`seat ${number}`, "text", seat.name, rename, named),
      ),
      errorFor(`seat ${number}`),
    );
  };
  const recount = (count) => draw(Object.assign(draft, { count: Number(count) }));
  const counts = players.map((count) => [count, String(count)]);
  return group(say("seats"), field(say("players"), select("seats", counts, draft.seated, recount)), seats().map(row));
}

export function optionSection(choices) {
  const option = ({ name, label, help, values, low, high, default: usual, switch: isSwitch }) => {
    const key = `option ${name}`;
    const value = options()[name] ?? usual;
    const set = (chosen) => Object.assign(options(), { [name]: String(chosen) });
    if (isSwitch) return field(label, checkbox(key, value === "true", set), sentence(help));
    if (!values) {
      const control = input(key, "number", value, set, { min: low, max: high });
      return field(label, control, sentence(help), say("range", { low, high, usual }));
    }
    const entries = values.map((it) => [it.value, capital(it.label)]);
    const usually = say("usually", { usual: values.find((it) => it.value === usual).label });
    return field(label, select(key, entries, value, set), sentence(help), usually);
  };
  return [choices.options.length > 0 && group(say("options"), choices.options.map(option)), errorFor("options")];
}

export function tableSection({ languages, windows }) {
  const set = (key) => (value) => Object.assign(draft, { [key]: value });
  const speak = (code) => Object.assign(draft, { language: code, spoken: code });
  const entries = languages.map((code) => [code, languageName(code)]);
  const fields = [
    languages.length > 1 && field(say("table_language"), select("language", entries, draft.spoken, speak)),
    windows && field(say("seconds"), input("seconds", "number", draft.seconds, set("seconds"), { min: 1, max: 600 }), say("seconds_help")),
    windows && field(say("quick"), checkbox("quick", draft.quick, set("quick")), say("quick_help")),
  ];
  return fields.some(Boolean) && group(say("the_table"), fields);
}
