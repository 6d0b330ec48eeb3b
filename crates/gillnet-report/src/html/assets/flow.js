// <money-flow> holds accounts (.stop) and payments (.leg) as plain HTML. Dagre places them, top to bottom.

const near = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && entry.target.draw()),
  { rootMargin: "800px" },
);

function addPath(svg, attributes) {
  const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
  for (const [key, value] of Object.entries(attributes)) path.setAttribute(key, value);
}

// A curve that leaves and enters each point vertically.
function curve([first, ...rest]) {
  const bend = (to, at) => {
    const from = rest[at - 1] ?? first;
    const middle = (from.y + to.y) / 2;
    return `C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}`;
  };
  return `M${first.x} ${first.y}${rest.map(bend).join("")}`;
}

class MoneyFlow extends HTMLElement {
  connectedCallback() {
    near.observe(this);
  }

  disconnectedCallback() {
    near.unobserve(this);
  }

  draw() {
    const sheet = this.firstElementChild;
    if (sheet.classList.contains("placed")) return;
    sheet.classList.add("placed");
    const graph = new dagre.graphlib.Graph().setGraph({ nodesep: 12, edgesep: 12, ranksep: 72, marginx: 4, marginy: 4 });
    const box = (element) => ({ element, width: element.offsetWidth, height: element.offsetHeight, labelpos: "c" });
    // Dagre puts the last of equals on the left, where the largest belongs.
    const all = (selector) => [...sheet.querySelectorAll(selector)].reverse();
    for (const stop of all(".stop")) graph.setNode(stop.dataset.stop, box(stop));
    for (const leg of all(".leg")) graph.setEdge(leg.dataset.from, leg.dataset.to, box(leg));
    dagre.layout(graph);

    const { width, height } = graph.graph();
    const lines = sheet.querySelector("svg");
    const place = ({ element, x, y, width, height }) => (element.style.translate = `${x - width / 2}px ${y - height / 2}px`);
    const boxes = [...graph.nodes().map((name) => graph.node(name)), ...graph.edges().map((ends) => graph.edge(ends))];
    boxes.forEach(place);
    const reach = (y) => Math.max(0, ...boxes.filter((box) => Math.abs(box.y - y) < 1).map((box) => box.height / 2));
    for (const ends of graph.edges()) {
      const [leg, from, to] = [graph.edge(ends), graph.node(ends.v), graph.node(ends.w)];
      // Money that returns to an earlier account runs upwards, beside the money that came down.
      const down = Math.sign(to.y - from.y);
      const side = down < 0 ? 40 : 0;
      const tip = { x: to.x + side, y: to.y - (down * to.height) / 2 };
      const start = { x: from.x + side, y: from.y + (down * from.height) / 2 };
      const { way, share } = leg.element.dataset;
      // It runs straight through each row of labels or boxes, and bends only between rows.
      const through = ({ x, y }) => [-down, down].map((end) => ({ x, y: y + end * reach(y) }));
      const [leaving, entering] = [through({ x: start.x, y: from.y })[1], through({ x: tip.x, y: to.y })[0]];
      const neck = ({ x, y }) => ({ x, y: y - down * 8 });
      const path = curve([start, leaving, ...leg.points.slice(1, -1).flatMap(through), neck(entering), neck(tip)]);
      addPath(lines, { class: `stroke ${way}`, d: path, "stroke-width": 1.5 + 6.5 * share });
      addPath(lines, { class: `mark ${way}`, d: `M${tip.x} ${tip.y}l-7 ${-9 * down}h14z` });
    }
    Object.assign(sheet.style, { width: `${width}px`, height: `${height}px` });
    const latest = sheet.querySelector(".stop.latest") ?? sheet.querySelector(".stop.subject");
    // No further than brings it into view, as the largest payments are on the left.
    this.scrollLeft = graph.node(latest.dataset.stop).x + latest.offsetWidth - this.clientWidth;
  }
}
customElements.define("money-flow", MoneyFlow);

addEventListener("beforeprint", () => document.querySelectorAll("money-flow").forEach((flow) => flow.draw()));
