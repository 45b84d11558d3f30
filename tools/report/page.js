// Sorts and filters the table, in which each function is a <tbody>, and unfolds a function's details.
"use strict";
const table = document.getElementById("functions");
const headings = [...table.tHead.rows[0].cells];
const functions = [...table.tBodies].filter(body => !body.classList.contains("template"));
// Each row of the top level, with the instances that follow it.
const groups = [];
for (const body of table.tBodies)
  if (body.classList.contains("instance"))
    groups.at(-1).instances.push(body);
  else
    groups.push({body, instances: []});
const [words, state, count, remarks] =
    ["words", "state", "count", "remarks"].map(id => document.getElementById(id));
const TEXT_COLUMNS = 2;

function textOf(body, column) {
  return body.rows[0].cells[column].textContent;
}

function matches(body) {
  const path = body.querySelector(".details p").textContent;
  const text = [textOf(body, 0), textOf(body, 1), path].join(" ").toLowerCase();
  return (!state.value || body.classList.contains(state.value)) &&
      words.value.toLowerCase().split(/\s+/).every(word => text.includes(word));
}

function filter() {
  const wanted = new Set(functions.filter(matches));
  for (const {body, instances} of groups) {
    body.hidden = ![body, ...instances].some(each => wanted.has(each));
    for (const each of instances)
      each.hidden = !wanted.has(each) || !body.classList.contains("open");
  }
  count.value = `${wanted.size} of ${functions.length}`;
}

// "26 → 6" sorts by its change, and then by its last figure.
function compareFigures(a, b) {
  const [first, second] = [a, b].map(text => {
    const [before, after = before] = text.split("→").map(parseFloat);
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
  const order = (a, b) => compare(textOf(a, column), textOf(b, column)) * (descending ? -1 : 1);
  for (const {body, instances} of groups.sort((a, b) => order(a.body, b.body)))
    table.append(body, ...instances.sort(order));
}

function toggleInstances(body) {
  body.classList.toggle("open");
  filter();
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
for (const body of table.tBodies) {
  const toggle = body.classList.contains("template") ? toggleInstances : toggleDetails;
  body.querySelector("button").addEventListener("click", () => toggle(body));
}
filter();
