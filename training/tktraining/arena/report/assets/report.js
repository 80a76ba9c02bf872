// Steps through the films. It writes only text nodes and attributes, never markup.
"use strict";

const FRAME_MILLISECONDS = 1000;

function shape(tag, attributes, text) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return node;
}

function project(film) {
  const { frames, texts, colours } = JSON.parse(film.dataset.reel);
  const part = (name) => film.querySelector(`.${name}`);
  const paint = (faction) => (Object.hasOwn(colours, texts[faction]) ? colours[texts[faction]] : ["#8c8c8c", "#fff"]);
  const slider = film.querySelector("input");
  const atEnd = () => slider.valueAsNumber === frames.length - 1;
  let timer = null;

  function stack([x, y, faction, steps, names]) {
    const [fill, ink] = paint(faction);
    const group = shape("g", { transform: `translate(${x} ${y})` });
    group.append(
      shape("title", {}, texts[names]),
      shape("rect", { x: -22, y: -22, width: 44, height: 44, rx: 7, fill }),
      shape("text", { y: 11, fill: ink }, steps),
    );
    return group;
  }

  function show(index) {
    slider.value = index;
    const frame = frames[slider.valueAsNumber];
    part("lands").replaceChildren(...frame.lands.map(([by, d]) => shape("path", { d: texts[d], fill: paint(by)[0] })));
    part("battles").replaceChildren(...frame.battles.map(([cx, cy]) => shape("circle", { cx, cy, r: 34 })));
    part("stacks").replaceChildren(...frame.stacks.map(stack));
    part("moment").textContent = frame.label;
    part("score").textContent = (frame.score > 0 ? "+" : "") + frame.score;
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    part("play").textContent = "Play";
  }

  function play() {
    if (atEnd()) show(0);
    part("play").textContent = "Pause";
    timer = setInterval(() => {
      show(slider.valueAsNumber + 1);
      if (atEnd()) pause();
    }, FRAME_MILLISECONDS);
  }

  function step(by) {
    pause();
    show(slider.valueAsNumber + by);
  }

  slider.addEventListener("input", () => step(0));
  part("back").addEventListener("click", () => step(-1));
  part("forth").addEventListener("click", () => step(1));
  part("play").addEventListener("click", () => (timer === null ? play() : pause()));
  film.closest(".films").addEventListener("change", ({ target }) => target.name === "film" && pause());
  show(0);
}

document.querySelectorAll(".film").forEach(project);
document.body.classList.add("scripted");
