// The words of the pages that come before a game, in the first wanted language that the engine has.

export const words = { language: "en", languages: [], phrases: {} };

export async function speak(...wanted) {
  const languages = [...wanted, ...navigator.languages].filter(Boolean).join(",");
  const response = await fetch(`/words?lang=${encodeURIComponent(languages)}`);
  Object.assign(words, await response.json());
}

export const say = (key, holes = {}) => words.phrases[key].replace(/\{(\w+)\}/g, (_, name) => holes[name]);

export const series = (items) => new Intl.ListFormat(words.language).format(items);

export const capital = (text) => text.charAt(0).toLocaleUpperCase(words.language) + text.slice(1);

export function languageName(code) {
  try {
    return capital(new Intl.DisplayNames([code], { type: "language" }).of(code));
  } catch {
    return code;
  }
}
