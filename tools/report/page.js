// Sorts and filters the table, in which each function is a <tbody>, and unfolds a function's details.
"use strict";
const table = document.getElementById("functions");
const headings = [...table.tHead.rows[0].cells];
const functions = [...table.tBodies];
const [words, state, count, remarks] =
    ["words", "state", "count", "remarks"].map(id => document.getElementById(id));
const TEXT_COLUMNS = 2;

function textOf(body, column) {
  return body.rows[0].cells[column].textContent;
}

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  for (const body of functions) {
    const path = body.querySelector(".details p").textContent;
    const text = [textOf(body, 0), textOf(body, 1), path].join(" ").toLowerCase();
    const hasState = !state.value || body.classList.contains(state.value);
    body.hidden = !hasState || !wanted.every(word => text.includes(word));
  }
  count.value = `${functions.filter(body => !body.hidden).length} of ${functions.length}`;
}

// "26 → 6" sorts by its change, and then by its last figure.
function compareFigures(a, b) {
  const [first, second] = [a, b].map(text => {
    const [before, after = before] = text.split("→").map(Number);
    return {change: after - before || 0, after: after || 0};
  });
  return first.change - second.change || first.after - second.after;
}

function sortBy(heading) {
  const column = heading.cellIndex;
  const descending = heading.getAttribute("aria-sort") === "ascending";
  for (const other of headings)
    other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const isText = column < TEXT_COLUMNS || heading.textContent === "verdict";
  const compare = isText ? new Intl.Collator("en", {numeric: true}).compare : compareFigures;
  functions.sort((a, b) => compare(textOf(a, column), textOf(b, column)) * (descending ? -1 : 1));
  for (const body of functions)
    table.append(body);
}

function toggleDetails(body) {
  const list = body.querySelector("[data-remarks]");
  const numbers = JSON.parse(list.dataset.remarks);
  list.replaceChildren(...numbers.map(number => remarks.children[number].cloneNode(true)));
  body.rows[1].hidden = !body.rows[1].hidden;
}

words.addEventListener("input", filter);
state.addEventListener("change", filter);
for (const heading of headings)
  heading.addEventListener("click", () => sortBy(heading));
for (const body of functions)
  body.querySelector("button").addEventListener("click", () => toggleDetails(body));
filter();
