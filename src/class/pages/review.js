// Makes decisions in the class's page. Each is a change to the instructor's files, and undoing it is the opposite change.
/* global byId, dialog, details, load, listed, openStudent, closeStudent, students, view */

const done = JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");
const tasks = () => [...document.querySelectorAll(".task")];
const address = (page, student) => `${page}?${new URLSearchParams({ name: student.label })}`;
let isBusy = false;
let ignoredAt = -Infinity;
/** By student, so that ticks which are not saved yet outlive a comment, or a look at someone else. */
const typedMarks = new Map();
/** Whose forms are on the screen. That lags behind `view` while another student loads. */
const shown = () => byId("name").textContent;

details.feedback = (student) => address("feedback", student);
details.html = (student) => {
  typedMarks.set(shown(), [...dialog.querySelectorAll(".mark")]);
  return ask(address("student", student)).catch((error) => (tell(error.message, true), ""));
};
details.whenShown = () => {
  dialog.querySelectorAll(".mark").forEach((form, at) => {
    const typed = typedMarks.get(shown())?.[at];
    if (typed?.dataset.remove === form.dataset.remove) form.replaceWith(typed);
    else showSum(form);
  });
  dialog.append(byId("status"));
};
dialog.addEventListener("close", () => {
  document.body.append(byId("status"));
  if (document.activeElement === document.body) tasks()[0]?.focus();
});

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The grader is no longer running, so nothing was saved. Start `grader review` again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

function tell(text, isError = false) {
  const status = byId("status");
  Object.assign(status, { hidden: false, className: isError ? "failed" : "passed" });
  status.firstChild.textContent = text;
  Object.assign(byId("undo"), { hidden: done.length === 0, textContent: text === "Undone." ? "Undo another" : "Undo" });
}

/** `whenSaved` may choose what to show next. */
async function send(change, whenSaved) {
  if (isBusy) return;
  isBusy = true;
  tell("Saving…");
  const place = Math.max(0, tasks().indexOf(document.activeElement.closest(".task")));
  try {
    await ask("change", { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(change) });
    whenSaved();
  } catch (error) {
    tell(error.message.replace(/^.*, line \d+: /, "Not saved: "), true);
    // What was typed stays, to be put right, unless the files have changed under it.
    if (!error.message.includes("has changed since")) return void (isBusy = false);
  }
  try {
    const page = new DOMParser().parseFromString(await ask("."), "text/html");
    byId("summary").replaceWith(page.getElementById("summary"));
    await load();
    if (!dialog.open) (tasks()[place] ?? tasks().at(-1))?.focus();
    sessionStorage.setItem(location.pathname, JSON.stringify(done.slice(-50)));
  } finally {
    isBusy = false;
  }
}

function decide(change, then) {
  return send(change, () => {
    done.push({ change, student: dialog.open ? shown() : null });
    tell("Saved.");
    then?.();
  });
}

function undo() {
  if (done.length === 0 || isBusy) return;
  const { change, student } = done.at(-1);
  const opposite = "add" in change ? { add: change.remove, remove: change.add } : { ...change, from: change.to, to: change.from };
  send(opposite, () => {
    done.pop();
    tell("Undone.");
    typedMarks.delete(student);
    if (student !== null) openStudent({ label: student });
  });
}

/** The same answer for everyone whom a task names. */
function answer({ text, means, students: places, cases }, isYes) {
  if (text !== undefined) return decide({ text, means, from: null, to: isYes });
  const lines = (student) =>
    cases
      ? JSON.parse(cases).map(([name, points]) => ({ student, case: name, score: isYes ? String(points) : "0" }))
      : [{ student, comment: "A person has checked this." }];
  return decide({ remove: [], add: JSON.parse(places).flatMap((place) => lines(students[place].label)) });
}

function showSum(form) {
  const ticked = [...form.querySelectorAll(":checked")];
  const sum = ticked.reduce((sum, tick) => sum + Number(tick.dataset.points), Number(form.dataset.start));
  if (!form.elements.score.required) {
    form.elements.score.placeholder = Number(Math.min(Math.max(sum, 0), form.dataset.most).toFixed(6));
  }
}

function markNext() {
  const all = listed();
  const at = all.findIndex((student) => student.label === view.student);
  const next = [...all.slice(at + 1), ...all.slice(0, Math.max(at, 0))].find((student) => student.isUnmarked);
  if (next) openStudent(next);
  else if (dialog.open) closeStudent();
}

function saveMark(form, fields) {
  const [student, name, comment] = [shown(), form.dataset.case, fields.get("comment")];
  const add = fields.getAll("tick").map((tick) => ({ student, case: tick }));
  if (fields.get("score") || comment || add.length === 0) {
    add.push({ student, case: name, score: fields.get("score") || form.elements.score.placeholder, comment });
  }
  const typed = Object.fromEntries(new FormData(byId("comment")));
  if (typed.comment) add.push({ student, ...typed });
  const isLast = [...document.querySelectorAll(".mark")].every((other) => other === form || other.dataset.remove !== "[]");
  return decide({ remove: JSON.parse(form.dataset.remove), add }, isLast ? markNext : undefined);
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const [form, fields] = [event.target, new FormData(event.target)];
  if (form.matches(".mark")) return saveMark(form, fields);
  const { what, number, ...line } = Object.fromEntries(fields);
  if (what && what !== "comment") line[what] = number;
  if (what !== "score") delete line.case;
  const decided = [...dialog.querySelectorAll("button[data-remove]")].flatMap((it) => JSON.parse(it.dataset.remove));
  const isReplaced = (old) => !["add", "comment"].includes(what) && old[what] && old.case === (line.case ?? "");
  decide({ remove: decided.filter(isReplaced), add: [{ student: shown(), ...line }] });
});

document.addEventListener("change", ({ target }) => {
  if (target.name !== "tick") return;
  target.form.elements.score.value = "";
  showSum(target.form);
});

document.addEventListener("click", ({ target }) => {
  const line = target.closest(".source li");
  if (target.dataset.key) {
    answer(target.parentNode.dataset, target.dataset.key === "y");
  } else if (target.matches("button[data-remove]")) {
    decide({ remove: JSON.parse(target.dataset.remove), add: [] });
  } else if (target.id === "undo") {
    undo();
  } else if (target.id === "mark") {
    markNext();
  } else if (line && byId("comment") && getSelection().isCollapsed) {
    const { elements } = byId("comment");
    elements.line.value = `${line.parentNode.dataset.file}:${[...line.parentNode.children].indexOf(line) + 1}`;
    elements.comment.focus();
  }
});

function step(by) {
  if (dialog.open) {
    const all = listed();
    const next = all[all.findIndex((student) => student.label === view.student) + by];
    return next && openStudent(next);
  }
  tasks()[Math.max(0, tasks().indexOf(document.activeElement.closest(".task")) + by)]?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select, input:not([type=checkbox])")) return;
  const task = target.closest(".task");
  const mark = target.closest(".mark") ?? dialog.querySelector(".mark[data-remove='[]']") ?? dialog.querySelector(".mark");
  const inDialog = {
    p: () => (mark?.elements.score ?? byId("decide").elements.number).focus(),
    c: () => (byId("comment")?.elements.comment ?? byId("decide").elements.comment).focus(),
    // One Enter too many must not give a 0.
    Enter: target.id === "details" && mark?.elements.score.placeholder !== "0" && (() => mark?.requestSubmit()),
    [key.match(/^[1-9]$/)]: () => mark?.querySelectorAll("[name=tick]")[key - 1]?.click(),
  };
  const outside = {
    y: () => task?.querySelector("[data-key=y]")?.click(),
    n: () => task?.querySelector("[data-key=n]")?.click(),
    Enter: target === task && (() => task.querySelector("#mark, [data-student]")?.click()),
    "/": () => byId("search").focus(),
  };
  const action = { j: () => step(1), k: () => step(-1), u: undo, ...(dialog.open ? inDialog : outside) }[key];
  if (!action) return;
  event.preventDefault();
  // A key that is held, or typed ahead of the page, must not decide what was never seen. Nor may the rest of its burst.
  const isEarly = isBusy || (dialog.open && shown() !== view.student) || event.timeStamp - ignoredAt < 500;
  if (isEarly) ignoredAt = event.timeStamp;
  else if (!event.repeat || "jk".includes(key)) action();
});
if (view.student === null) tasks()[0]?.focus({ preventScroll: true });
if (done.length > 0) tell("Your decisions are saved.");
