// Scales the 1280 by 720 stage to the window. The address holds the slide's number.
const slides = [...document.querySelectorAll("section")];
const STEPS = {
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
  " ": 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
  Home: -Infinity,
  End: Infinity,
};
let current = 0;

/** @param {number} index */
function show(index) {
  current = Math.max(0, Math.min(index, slides.length - 1));
  slides.forEach((slide, i) => slide.classList.toggle("current", i === current));
  document.querySelector("output").value = `${current + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${current + 1}`);
  const { scrollHeight, scrollWidth } = slides[current];
  if (scrollHeight > 720 || scrollWidth > 1280) console.warn(`Slide ${current + 1} overflows: split it.`);
}

const follow = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
const fit = () => document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "n") document.body.classList.toggle("notes");
  if (!(event.key in STEPS) || (event.key === " " && event.target !== document.body)) return;
  event.preventDefault();
  show(current + STEPS[event.key]);
});
document.querySelector("#back").addEventListener("click", () => show(current - 1));
document.querySelector("#next").addEventListener("click", () => show(current + 1));
addEventListener("hashchange", follow);
addEventListener("resize", fit);
fit();
follow();
