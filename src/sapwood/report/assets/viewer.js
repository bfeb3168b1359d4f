"use strict";

const byId = (id) => document.getElementById(id);

/** Makes an SVG element act as a button, for the mouse and the keyboard. */
function pressable(element, action) {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", 0);
  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  });
}

/** Zooms, pans and folds the tree in `canvas`. `onSelect` is given the cards from the root to a clicked one. */
function makeViewer(canvas, words, onSelect) {
  const LEGIBLE = 0.7;
  let svg, nodes, edges, scale;
  const size = () => svg.viewBox.baseVal;
  const parent = (place) => Number(nodes[place].dataset.up);
  const fitting = () => Math.min(1.25, (canvas.offsetWidth - 2) / size().width, (canvas.offsetHeight - 2) / size().height);

  function zoom(wanted, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
    const frame = canvas.getBoundingClientRect(), before = svg.getBoundingClientRect();
    const across = (frame.left + x - before.left) / before.width, down = (frame.top + y - before.top) / before.height;
    scale = Math.min(3, Math.max(wanted, Math.min(fitting(), LEGIBLE)));
    canvas.style.setProperty("--width", `${size().width * scale}px`);
    canvas.scrollTo(across * size().width * scale - x, down * size().height * scale - y);
  }

  function start() {
    zoom(fitting() > 0.8 * LEGIBLE ? fitting() : LEGIBLE);
    canvas.scrollTo(nodes[0].transform.baseVal[0].matrix.e * scale - canvas.clientWidth / 2, 0);
  }

  function refold() {
    nodes.forEach((node, place) => {
      if (!place) return;
      const away = nodes[parent(place)].matches(".folded, .away");
      for (const element of [node, edges[place]]) element.classList.toggle("away", away);
    });
  }

  function addFold(node) {
    const bottom = node.querySelector("rect").height.baseVal.value;
    node.insertAdjacentHTML("beforeend", `<g class="fold" data-test="fold" aria-label="${words.fold}"
      transform="translate(0 ${bottom + 4})"><circle r="6.5"/><text y="4">−</text></g>`);
    const button = node.lastElementChild;
    pressable(button, () => {
      const folded = node.classList.toggle("folded");
      button.lastElementChild.textContent = folded ? "+" : "−";
      button.setAttribute("aria-label", folded ? words.unfold : words.fold);
      refold();
    });
  }

  function select(place) {
    for (const element of svg.querySelectorAll(".lit")) element.classList.remove("lit");
    const cards = [];
    for (; place >= 0; place = parent(place)) {
      for (const element of [nodes[place], edges[place]]) element?.classList.add("lit");
      cards.unshift(nodes[place].firstElementChild);
    }
    onSelect(cards);
  }

  function show(tree) {
    canvas.replaceChildren((svg = tree));
    nodes = [...svg.querySelector(".nodes").children];
    edges = [null, ...svg.querySelector(".edges").children];
    const parents = new Set(nodes.map((_, place) => parent(place)));
    nodes.forEach((node, place) => {
      if (node.firstElementChild.matches(".card")) pressable(node.firstElementChild, () => select(place));
      if (parents.has(place)) addFold(node);
    });
    select(-1);
    start();
  }

  let grip = null, dragged = false;
  canvas.addEventListener("pointerdown", (event) => {
    const onScrollBar = event.target === canvas && (event.offsetX > canvas.clientWidth || event.offsetY > canvas.clientHeight);
    grip = event.pointerType === "mouse" && !onScrollBar ? [event.x, event.y, canvas.scrollLeft, canvas.scrollTop] : null;
    dragged = false;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1) grip = null;
    if (!grip) return;
    const [x, y, left, top] = grip;
    dragged ||= Math.hypot(event.x - x, event.y - y) > 4;
    if (dragged) canvas.scrollTo(left + x - event.x, top + y - event.y);
  });
  // A card travels with the pointer, so letting go of it would count as a click.
  canvas.addEventListener("click", (event) => dragged && event.stopPropagation(), { capture: true });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const frame = canvas.getBoundingClientRect(), turn = Math.max(-25, Math.min(25, event.deltaY));
    zoom(scale * Math.exp(-turn / 100), event.clientX - frame.left, event.clientY - frame.top);
  }, { passive: false });
  // Also when a hidden frame first gets a size, and on going to full screen.
  new ResizeObserver(() => svg && start()).observe(canvas, { box: "border-box" });

  return { show, deselect: () => select(-1), zoomBy: (factor) => zoom(scale * factor), fit: () => zoom(fitting()) };
}
