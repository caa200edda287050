// Draws the table a page at a time, and opens a student's details.
"use strict";

const PAGE = 100;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("table").textContent);
const students = data.students.map(([label, status, score, requirements, needsPerson, feedback, sections], index) => ({
  index, label, needsPerson, feedback, sections,
  searchText: label.toLowerCase(),
  cells: [label, status.replace("_", " "), score, ...requirements],
}));
const headings = [...document.querySelectorAll("th")];
const dialog = document.querySelector("dialog");
const collator = new Intl.Collator(undefined, { numeric: true });
const view = { only: null, shown: PAGE };

function shade(column, value) {
  if (column === 1) return value === "graded" ? "" : "review";
  return column > 2 && value !== null && value < data.maxima[column - 3] ? "failed" : "";
}

function draw() {
  const search = byId("search").value.trim().toLowerCase();
  const chosen = students.filter((student) => student.searchText.includes(search) && (view.only?.(student) ?? true));
  const body = document.createElement("tbody");
  for (const student of chosen.slice(0, view.shown)) {
    const row = body.insertRow();
    student.cells.forEach((value, column) => {
      const cell = row.insertCell();
      const holder = column === 0 ? cell.appendChild(document.createElement("button")) : cell;
      if (column === 0) holder.dataset.student = student.index;
      holder.textContent = value ?? "–";
      cell.className = shade(column, value);
    });
  }
  document.querySelector("tbody").replaceWith(body);
  byId("count").textContent = `${chosen.length} of ${students.length} students`;
  byId("more").hidden = chosen.length <= view.shown;
  byId("everyone").hidden = view.only === null;
}

function sortBy(column) {
  const direction = headings[column].ariaSort === "ascending" ? -1 : 1;
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
  const compare = column < 2 ? collator.compare : (one, other) => one - other;
  students.sort(({ cells: { [column]: one } }, { cells: { [column]: other } }) =>
    // An empty cell is not a low score, so it goes last either way.
    (one === null) - (other === null) || direction * compare(one, other));
  draw();
}

function showOnly(test) {
  Object.assign(view, { only: test, shown: PAGE });
  draw();
  byId("students").scrollIntoView();
}

function openStudent(index) {
  if (document.readyState === "loading") {
    document.addEventListener("DOMContentLoaded", () => openStudent(index));
    return;
  }
  const student = students.find((student) => student.index === index);
  const blocks = document.getElementsByClassName("sections");
  const section = (number) =>
    JSON.parse(blocks[Math.floor(number / data.sectionsPerBlock)].textContent)[number % data.sectionsPerBlock];
  byId("name").textContent = student.label;
  byId("feedback").href = student.feedback;
  // The grader escaped every text in these sections when it wrote them.
  byId("details").innerHTML = student.sections.map(section).join("");
  dialog.showModal();
  dialog.scrollTop = 0;
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.student) {
    openStudent(Number(target.dataset.student));
  } else if (target.dataset.mistake) {
    const makers = new Set(data.mistakes[target.dataset.mistake]);
    showOnly((student) => makers.has(student.index));
  } else if (target.closest("th")) {
    sortBy(target.closest("th").cellIndex);
  } else if (target.id === "whole-queue") {
    showOnly((student) => student.needsPerson);
  } else if (target.id === "everyone") {
    showOnly(null);
  } else if (target.id === "more") {
    view.shown += 5 * PAGE;
    draw();
  } else if (target.id === "close") {
    dialog.close();
  }
});
byId("search").addEventListener("input", draw);
draw();
