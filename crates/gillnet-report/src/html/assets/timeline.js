// <time-line data-points="[times, in, out, balance, tokens]">, drawn by uPlot once it is near the screen.

const HEIGHT = 220;
const amount = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });
const moment = (time) => `${new Date(time * 1000).toISOString().slice(0, 16).replace("T", " ")} UTC`;
const shown = (format) => (_, value) => (value == null ? "" : format(value));
const ether = shown((value) => `${amount.format(Math.abs(value))} ETH`);

// For each step between ticks, in seconds: its label, then the labels at a new year, month and day.
const DATES = [
  [86400 * 365, "{YYYY}", null, null, null, null, null, null, 1],
  [86400 * 28, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [86400, "{D} {MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [60, "{HH}:{mm}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}", null, null, null, 1],
  [0.001, "{HH}:{mm}:{ss}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}", null, null, null, 1],
];

// The first and last time of nearly all the ETH, if one stray transfer would squeeze that into a corner.
function busySpan(times, moved) {
  let sum = 0;
  const sums = moved.map((value) => (sum += value));
  const [first, last] = [0.01, 0.99].map((share) => sums.findIndex((upTo) => upTo >= share * sum));
  const isMost = 2 * (last - first + 1) > times.length;
  const isBrief = 3 * (times[last] - times[first]) < times.at(-1) - times[0];
  return sum > 0 && isMost && isBrief ? { min: times[first], max: times[last] } : null;
}

const near = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && entry.target.draw()),
  { rootMargin: "800px" },
);

class Timeline extends HTMLElement {
  #sizes = new ResizeObserver(() => this.plot.setSize({ width: this.clientWidth, height: HEIGHT }));

  connectedCallback() {
    near.observe(this);
  }

  disconnectedCallback() {
    near.unobserve(this);
    this.#sizes.disconnect();
    this.plot?.destroy();
    this.plot = null;
  }

  // A canvas cannot read light-dark(), so the style sheet resolves each colour first.
  #colour = (name) => () => {
    this.style.color = `var(--${name})`;
    const colour = getComputedStyle(this).color;
    this.style.color = "";
    return colour;
  };

  draw() {
    if (this.plot) return;
    const [times, received, sent, balance, tokens] = JSON.parse(this.dataset.points);
    const nonzero = (values, map) => values.map((value) => (value ? map(value) : null));
    const paint = (name) => ({ stroke: this.#colour(name), fill: this.#colour(name) });
    const bars = { paths: uPlot.paths.bars({ size: [0.6, 8, 3] }), width: 0, points: { show: false }, value: ether };
    const steps = { paths: uPlot.paths.stepped({ align: 1 }), points: { show: false }, value: ether };
    const dots = { paths: () => null, scale: "rug", points: { show: true, size: 6, space: 0, ...paint("token") } };
    const hasEther = [...received, ...sent].some(Boolean);
    const lines = [
      hasEther && [balance, { label: "Running total", stroke: this.#colour("soft"), fill: this.#colour("wash"), ...steps, value: shown((value) => `${amount.format(value)} ETH`) }],
      hasEther && [nonzero(received, Number), { label: "In", ...paint("in"), ...bars }],
      hasEther && [nonzero(sent, (value) => -value), { label: "Out", ...paint("out"), ...bars }],
      tokens.some(Boolean) && [nonzero(tokens, () => 1), { label: "Token transfers", ...paint("token"), ...dots, value: (_, __, ___, at) => tokens[at] || "" }],
    ].filter(Boolean);

    const font = `12px ${getComputedStyle(this).fontFamily}`;
    const axis = { font, stroke: this.#colour("soft"), grid: { stroke: this.#colour("line"), width: 1 }, ticks: { show: false } };
    const margin = (first, last) => Math.max((last - first) / 50, first === last ? 600 : 1);
    const whole = { min: times[0], max: times.at(-1) };
    const showAll = this.parentElement.querySelector(".show-all");
    showAll.onclick = () => this.plot.setScale("x", whole);
    const options = {
      width: this.clientWidth,
      height: HEIGHT,
      tzDate: (time) => uPlot.tzDate(new Date(time * 1000), "Etc/UTC"),
      cursor: { y: false, points: { show: false } },
      scales: {
        x: { range: (_, first, last) => [first - margin(first, last), last + margin(first, last)] },
        y: { range: (_, low, high) => uPlot.rangeNum(Math.min(low, 0), Math.max(high, 0), 0.1, true) },
        rug: { range: hasEther ? [0, 30] : [0, 2] },
      },
      axes: [
        { ...axis, values: DATES, space: 80 },
        { ...axis, show: hasEther, size: 64, values: (_, ticks) => ticks.map(amount.format) },
      ],
      hooks: { setScale: [({ scales: { x } }) => (showAll.hidden = x.min <= whole.min && x.max >= whole.max)] },
      series: [{ label: "Time", value: shown(moment) }, ...lines.map(([, series]) => series)],
    };
    this.plot = new uPlot(options, [times, ...lines.map(([values]) => values)], this);
    this.plot.setScale("x", busySpan(times, received.map((value, at) => value + sent[at])) ?? whole);
    this.#sizes.observe(this);
  }
}
customElements.define("time-line", Timeline);

const each = (act) => () => document.querySelectorAll("time-line").forEach(act);
const repaint = each((timeline) => timeline.plot?.redraw(false, true));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
new MutationObserver(repaint).observe(document.documentElement, { attributeFilter: ["data-theme"] });
addEventListener("beforeprint", each((timeline) => timeline.draw()));
