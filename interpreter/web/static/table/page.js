// What the modules of the table's page share.

export const page = {
  welcome: null, // the server's first message: all that never changes
  state: null, // its latest one
  decision: null, // what the player has picked so far
  reading: null, // the thing that is explained in the bar
  trail: new Set(), // the squares that the latest move touched
  draw: () => {},
  send: () => {},
};

export const say = (key, holes = {}) =>
  page.welcome.phrases[key].replace(/\{(\w+)\}/g, (_, name) => holes[name]);

export const faceOf = (kind) => page.welcome.faces[kind];
