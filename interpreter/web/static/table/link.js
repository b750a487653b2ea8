// The socket to the table, which is opened again whenever it is lost.

// The server has closed it for good, or for now. Either way room.js says why.
const GONE = 4404;
const AWAY = 4409;
const RETRY = 1000;

let socket;

export function connect(handlers, onLost) {
  socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${location.pathname}/socket`);
  socket.onmessage = (event) => {
    const message = JSON.parse(event.data);
    handlers[message.type]?.(message);
  };
  socket.onclose = (event) => {
    onLost([GONE, AWAY].includes(event.code));
    if (event.code !== GONE) setTimeout(() => connect(handlers, onLost), RETRY);
  };
}

export function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}
