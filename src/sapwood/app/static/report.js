// Lets the framed report scroll with the page, and offers to make a clicked cell's tree the model.

import { byId } from "./page.js";

const frame = byId("report");
const adopt = byId("adopt");

function fitFrame() {
  const body = frame.contentDocument.body;
  if (!body) return;
  const observer = new ResizeObserver(() => {
    const height = Math.ceil(body.getBoundingClientRect().height);
    frame.style.height = `${height + 2}px`;
  });
  observer.observe(body);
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
