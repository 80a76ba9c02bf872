// Steps through the films. It writes only text nodes and attributes, never markup.
"use strict";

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

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  part("back").addEventListener("click", () => show(slider.valueAsNumber - 1));
  part("forth").addEventListener("click", () => show(slider.valueAsNumber + 1));
  show(0);
}

document.querySelectorAll(".film").forEach(project);
document.body.classList.add("scripted");
