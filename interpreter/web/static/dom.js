// Builds elements. Text always goes in as text, never as markup.

export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name || "div");
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined || value === null || value === false) continue;
    if (key === "style") {
      for (const [property, setting] of Object.entries(value)) {
        if (setting !== undefined && setting !== null) node.style.setProperty(property, setting);
      }
    } else if (key === "flags") {
      node.classList.add(...Object.keys(value).filter((flag) => value[flag]));
    } else if (key.startsWith("on")) {
      node.addEventListener(key.slice(2), value);
    } else {
      node.setAttribute(key, value === true ? "" : value);
    }
  }
  fill(node, ...children);
  return node;
}

export function fill(node, ...children) {
  const present = (child) => child instanceof Node || typeof child === "number" || Boolean(child);
  node.replaceChildren(...children.flat(Infinity).filter(present));
}

export const byId = (id) => document.getElementById(id);
