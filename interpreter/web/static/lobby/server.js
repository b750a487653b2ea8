// Commands to the server, and the listing that it keeps up to date. Both go by this page's link.

import { say, words } from "./words.js";

const RETRY = 1000;

// A refusal's `field` names the input that caused it.
export async function ask(command, body = {}) {
  const request = { method: "POST", body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(`${location.pathname}/${command}?lang=${words.language}`, request);
    answer = await response.json();
  } catch {
    throw new Error(say("unreachable"));
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { field: answer.field });
  return answer;
}

// Listings are handled one after another, and null stands for a lost connection.
export function follow(onListing) {
  let handled = Promise.resolve();
  const handle = (listing) => {
    handled = handled.then(() => onListing(listing)).catch(console.warn);
  };
  const connect = () => {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${location.pathname}/feed`);
    socket.onmessage = (event) => handle(JSON.parse(event.data));
    socket.onclose = () => {
      handle(null);
      setTimeout(connect, RETRY);
    };
  };
  connect();
}
