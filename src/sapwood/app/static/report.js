// Lets the framed report scroll with the page, and offers to make a clicked cell's tree the model.

import { byId } from "./page.js";

const frame = byId("report"), adopt = byId("adopt");

function fitFrame() {
  const body = frame.contentDocument.body;
  if (!body) return;
  new ResizeObserver(() => (frame.style.height = `${Math.ceil(body.getBoundingClientRect().height) + 2}px`)).observe(body);
}

frame.addEventListener("load", fitFrame);
if (frame.contentDocument?.URL === frame.src) fitFrame();

addEventListener("message", (event) => {
  if (!adopt || event.source !== frame.contentWindow || !Number.isInteger(event.data?.sapwoodCell)) return;
  const report = frame.contentDocument;
  adopt.elements.cell.value = event.data.sapwoodCell;
  byId("picked").textContent = report.getElementById("caption").textContent;
  adopt.hidden = !report.getElementById("badge").hidden;
});
