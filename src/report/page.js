// The page reads without this. It adds finding a benchmark, and zooming a flame graph.
"use strict";

for (const element of document.querySelectorAll(".scripted")) {
  element.hidden = false;
}

document.getElementById("find").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  const has = (text) => text.toLowerCase().includes(wanted);
  document.getElementById("summary").hidden = wanted !== "";
  for (const section of document.querySelectorAll(".family")) {
    const title = section.querySelector("h2").textContent;
    let found = false;
    for (const row of section.querySelectorAll("tbody tr")) {
      row.hidden = !has(`${title}/${row.firstChild.textContent}`);
      found = found || !row.hidden;
    }
    section.hidden = !found;
  }
});

for (const graph of document.querySelectorAll(".flame")) {
  const frames = [...graph.children].map((element) => ({
    element,
    left: parseFloat(element.getAttribute("x")),
    width: parseFloat(element.getAttribute("width")),
  }));
  graph.addEventListener("click", (event) => {
    const chosen = frames.find((frame) => frame.element.contains(event.target));
    for (const { element, left, width } of chosen ? frames : []) {
      const from = Math.max(0, (left - chosen.left) / chosen.width);
      const to = Math.min(1, (left + width - chosen.left) / chosen.width);
      // Positions are rounded, so a neighbour may seem to overlap by a hair.
      element.style.display = (to - from) * chosen.width > 0.0005 ? "" : "none";
      element.setAttribute("x", `${100 * from}%`);
      element.setAttribute("width", `${100 * Math.max(0, to - from)}%`);
    }
  });
}
