// Answers a typed row or a dropped file without leaving the page.

import { byId, problemIn, sender } from "./page.js";

const LEGIBLE = 0.75;
const rowForm = byId("one-row");
const fileForm = byId("whole-file");

/** Keeps a wide tree legible, and scrolls to the end of the lit path, or else to the root. */
function frameTree() {
  const frame = byId("row").querySelector(".tree");
  const svg = frame.firstElementChild;
  svg.style.minWidth = `${svg.viewBox.baseVal.width * LEGIBLE}px`;
  const lit = getComputedStyle(frame).getPropertyValue("--accent").trim();
  const litCards = [...svg.querySelectorAll(`rect[stroke="${lit}"]`)];
  const card = litCards.at(-1) ?? svg.querySelector("rect[stroke]");
  const { left, width } = card.getBoundingClientRect();
  const frameCentre = frame.getBoundingClientRect().left + frame.clientWidth / 2;
  frame.scrollBy(left + width / 2 - frameCentre, 0);
}

const answerRow = sender(rowForm, rowForm.action, (page, ok) => {
  if (ok) byId("row").replaceChildren(...page.body.childNodes);
  else byId("row").querySelector(".answer").replaceChildren(problemIn(page));
  byId("row").classList.toggle("stale", !ok);
  frameTree();
});

const answerFile = sender(fileForm, fileForm.action, (page, ok) => {
  byId("predicted").replaceChildren(...(ok ? page.body.childNodes : [problemIn(page)]));
});

for (const [form, answer] of [[rowForm, answerRow], [fileForm, answerFile]]) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    answer();
  });
}
rowForm.addEventListener("change", answerRow);
fileForm.addEventListener("change", () => {
  if (fileForm.elements.file.files.length) answerFile();
  // The download on show was made with other options, and its file is no longer at hand.
  else byId("predicted").replaceChildren();
});
frameTree();
