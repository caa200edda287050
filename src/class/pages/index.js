// Draws the table a page at a time, and opens a student's details.
//
// All that the reader has chosen is in `view`, which is kept in the browser's history. So Reload and Back keep it.
"use strict";

const PAGE = 100;
const byId = (id) => document.getElementById(id);
const headings = [...document.querySelectorAll("th")];
const dialog = document.querySelector("dialog");
const collator = new Intl.Collator(undefined, { numeric: true });
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
let view = history.state ?? { search: "", column: 0, direction: 1, only: null, shown: PAGE, student: null };
let data, students, opened;

/** A review replaces these, and asks its server. */
const details = {
  feedback: (student) => student.feedback,
  async html(student) {
    if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
    const blocks = document.getElementsByClassName("sections");
    const section = (number) =>
      JSON.parse(blocks[Math.floor(number / data.sectionsPerBlock)].textContent)[number % data.sectionsPerBlock];
    return student.sections.map(section).join("");
  },
  whenShown() {},
};

/* exported load */
function load() {
  data = JSON.parse(byId("table").textContent);
  students = data.students.map(([label, status, score, points, [needsPerson, isUnmarked], feedback, sections], index) => ({
    index, label, needsPerson, isUnmarked, feedback, sections,
    searchText: folded(label),
    cells: [label, status.replace("_", " "), score, ...points],
  }));
  return draw();
}

function change(choices, isNewStep = false) {
  view = { ...view, ...choices };
  history[isNewStep ? "pushState" : "replaceState"](view, "");
  return draw();
}

/** Those whom the table lists, in its order. */
function listed() {
  const [search, only] = [folded(view.search.trim()), view.only && new Set(view.only)];
  const compare = view.column < 2 ? collator.compare : (one, other) => one - other;
  const chosen = students.filter((student) => student.searchText.includes(search) && (only?.has(student.index) ?? true));
  return chosen.sort(({ label, cells: { [view.column]: one } }, { label: others, cells: { [view.column]: other } }) =>
    // An empty cell is not a low score, so it goes last either way.
    (one === null) - (other === null) || view.direction * compare(one, other) || collator.compare(label, others));
}

function shade(column, value) {
  if (column === 1) return value === "graded" ? "" : "review";
  return column > 2 && value !== null && value < data.maxima[column - 3] ? "failed" : "";
}

function draw() {
  const [chosen, body] = [listed(), document.createElement("tbody")];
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
  // Left alone, it keeps the focus for when a student is closed.
  if (body.innerHTML !== document.querySelector("tbody").innerHTML) document.querySelector("tbody").replaceWith(body);
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[view.column].setAttribute("aria-sort", view.direction === 1 ? "ascending" : "descending");
  if (byId("search").value !== view.search) byId("search").value = view.search;
  byId("count").textContent = `${chosen.length} of ${students.length} students`;
  byId("more").hidden = chosen.length <= view.shown;
  byId("everyone").hidden = view.only === null;
  return drawStudent();
}

async function drawStudent() {
  const student = students.find((student) => student.label === view.student);
  if (student === opened) return;
  const isAnother = student?.label !== opened?.label;
  opened = student;
  if (!student) return dialog.close();
  const html = await details.html(student);
  if (student !== opened) return;
  byId("name").textContent = student.label;
  byId("feedback").href = details.feedback(student);
  // The grader escaped every text in it.
  byId("details").innerHTML = html;
  if (!dialog.open) dialog.showModal();
  if (isAnother) dialog.scrollTop = 0;
  byId("details").focus({ preventScroll: true });
  details.whenShown();
}

function openStudent(student) {
  const isFirst = view.student === null;
  return change({ student: student.label, closesByBack: isFirst || view.closesByBack }, isFirst);
}

function closeStudent() {
  if (view.closesByBack) history.back();
  else change({ student: null });
}

function showOnly(only) {
  change({ only, search: "", shown: PAGE }, true);
  byId("students").scrollIntoView();
  document.querySelector("tbody button")?.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const column = target.closest("th")?.cellIndex;
  if (target.dataset.student) {
    openStudent(students[target.dataset.student]);
  } else if (target.dataset.only) {
    showOnly(JSON.parse(target.dataset.only));
  } else if (column !== undefined) {
    change({ column, direction: column === view.column ? -view.direction : 1 });
  } else if (target.id === "whole-queue") {
    showOnly(students.filter((student) => student.needsPerson).map((student) => student.index));
  } else if (target.id === "everyone") {
    showOnly(null);
  } else if (target.id === "more") {
    change({ shown: view.shown + 5 * PAGE });
  } else if (target.id === "close") {
    closeStudent();
  }
});
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeStudent();
});
byId("search").addEventListener("input", ({ target }) => change({ search: target.value }));
// A link to a heading makes a step with no view of its own.
addEventListener("popstate", ({ state }) => change(state ?? {}));
history.replaceState(view, "");
