// Saves every choice as it is made, and shows the table again when a choice changes how it is read.

import { byId, problemIn, sender } from "./page.js";

const form = byId("choices");
let reread = false;

/** `data-when="name=a,b"` shows an element only while the field `name` is a or b. */
function showWhatApplies() {
  for (const element of form.querySelectorAll("[data-when]")) {
    const [name, values] = element.dataset.when.split("=");
    const value = form.elements[name].value || (name === "algorithm" ? form.dataset.usualAlgorithm : "");
    element.hidden = !values.split(",").includes(value);
  }
  if (form.querySelector("[hidden] > [name=size]:checked")) {
    byId("size-search").checked = true;
  }
}

function replaceParts(page) {
  const focused = document.activeElement.id;
  const scrolled = form.querySelector(".sheet")?.scrollLeft;
  for (const part of page.querySelectorAll("[data-part]")) byId(part.id).replaceChildren(...part.childNodes);
  form.querySelector(".sheet")?.scrollTo(scrolled ?? 0, 0);
  byId(focused)?.focus({ preventScroll: true });
  showWhatApplies();
  if (byId("fault").children.length) byId("fault").scrollIntoView({ block: "nearest" });
}

const save = sender(form, `${form.getAttribute("action")}/choices`, (page, ok) => {
  if (!ok) byId("fault").replaceChildren(problemIn(page));
  else if (reread) replaceParts(page);
  reread = false;
});

form.addEventListener("change", (event) => {
  reread ||= event.target.closest("[data-reread]") !== null;
  showWhatApplies();
  save();
});

// Enter in a field about reading means "show me", not "train".
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("[data-reread] input")) return;
  event.preventDefault();
  reread = true;
  save();
});

byId("usual").addEventListener("click", () => {
  for (const field of byId("settings").querySelectorAll("input, select")) {
    if (field.type === "radio") field.checked = !field.value;
    else field.value = "";
  }
  showWhatApplies();
  save();
});

showWhatApplies();
