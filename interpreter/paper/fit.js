// Makes the words on each card smaller until they fit. Only the browser knows its own type.

const STEP = 0.93;

const spills = (it) => it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1;

// Gives those that still spill at the smallest size.
function shrink(selector, size, smallest = 0.1) {
  const scale = (it) => STEP * (it.style.getPropertyValue(size) || 1);
  let left = [...document.querySelectorAll(selector)].filter(spills);
  while (left.some((it) => scale(it) >= smallest)) {
    for (const each of left) each.style.setProperty(size, scale(each));
    left = left.filter(spills);
  }
  return left;
}

// A word of a title is broken only if it would be too small to read.
for (const title of shrink(".card .title", "--title", 0.6)) title.classList.add("crowded");
shrink(".card, .piece .art", "--words");
shrink(".card .title", "--title");
