// Switches the heat map, and plays events on it. Everything in data is described in page_data.go.
"use strict";
const $ = id => document.getElementById(id);
const all = selector => [...document.querySelectorAll(selector)];
const data = JSON.parse($("data").textContent);
const wholeTrack = $("map").getAttribute("viewBox");
const viewM = 80, afterTicks = 4 * data.TicksPerSecond;

let shown = null; // the event on show, with its race, cars and clock

function showLayer(index) {
  leave();
  all("#layers button").forEach((button, i) => {
    button.setAttribute("aria-pressed", i === index);
    if (i === index) [$("low").textContent, $("high").textContent] = [button.dataset.low, button.dataset.high];
  });
  for (const cell of all("[data-cell]")) cell.setAttribute("color", data.Ramp[data.Heat[index][cell.dataset.cell]]);
}

// posesOf sums a car's moves into x, y and heading for each frame.
function posesOf(moves) {
  const poses = [];
  let [x, y, heading] = [0, 0, 0];
  for (let i = 0; i < moves.length; i += 3) {
    const turn = (moves[i + 2] + 540) % 360 - 180; // the short way round
    poses.push([x += moves[i] / 10, y += moves[i + 1] / 10, heading += turn]);
  }
  return poses;
}

function poseAt(poses, frame) {
  const i = Math.min(Math.floor(frame), poses.length - 2);
  return poses[i].map((from, k) => from + (poses[i + 1][k] - from) * (frame - i));
}

function add(parent, tag, attributes = {}) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function markCurrent(index) {
  for (const button of all("[data-event]")) button.setAttribute("aria-current", Number(button.dataset.event) === index);
}

function watch(index) {
  leave();
  const event = data.Events[index], race = data.Races[event.race];
  const cars = race.Moves.map((moves, car) => {
    const group = add($("cars"), "g"), [width, height] = [data.CarLengthM, data.CarWidthM];
    const body = add(group, "rect", { x: -width / 2, y: -height / 2, width, height, rx: 0.5, fill: race.Colours[car] });
    if (car === event.car) add(group, "circle", { r: 3.2 });
    return { group, body, poses: posesOf(moves) };
  });
  const named = [event.car, event.other].filter(car => car >= 0).map(car => {
    const label = add($("cars"), "text");
    label.textContent = race.Names[car];
    return { car, label };
  });
  const lastTick = (cars[0].poses.length - 1) * race.FrameTicks;
  shown = { index, event, race, cars, named, lastTick, tick: Math.max(event.tick - data.LeadInTicks, 0) };
  Object.assign($("seek"), { min: 0, max: lastTick });
  $("studio").classList.add("playing");
  $("player").hidden = false;
  markCurrent(index);
  const row = document.querySelector("#events [aria-current=true]"), list = row.parentElement;
  list.scrollTop = Math.min(Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight), row.offsetTop);
  playUntil(Math.min(event.tick + afterTicks, lastTick));
}

function leave() {
  if (shown) pause();
  shown = null;
  $("cars").replaceChildren();
  $("map").setAttribute("viewBox", wholeTrack);
  $("studio").classList.remove("playing");
  $("player").hidden = true;
  markCurrent(-1);
}

function draw() {
  const now = shown.cars.map(car => poseAt(car.poses, shown.tick / shown.race.FrameTicks));
  const top = Math.min(...shown.named.map(({ car }) => now[car][1]));
  for (const { car, label } of shown.named) { // the upper car's name goes above it, and the other's below
    const [x, y] = now[car];
    label.setAttribute("transform", `translate(${x} ${y === top ? y - 4 : y + 5.5})`);
  }
  shown.cars.forEach(({ group, body }, car) => {
    const [x, y, heading] = now[car];
    group.setAttribute("transform", `translate(${x} ${y})`);
    body.setAttribute("transform", `rotate(${heading})`);
    if (car === shown.event.car) $("map").setAttribute("viewBox", `${x - viewM / 2} ${y - viewM / 2} ${viewM} ${viewM}`);
  });
  const seconds = Math.floor(Math.max(shown.tick - data.StartTick, 0) / data.TicksPerSecond);
  $("clock").textContent = `Race ${shown.event.race + 1}, ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  $("seek").value = shown.tick;
}

function playUntil(endTick) {
  const fromTick = shown.tick, began = performance.now();
  const frame = () => {
    shown.tick = Math.min(fromTick + (performance.now() - began) / 1000 * data.TicksPerSecond, endTick);
    draw();
    if (shown.tick < endTick) shown.request = requestAnimationFrame(frame);
    else pause();
  };
  $("play").textContent = "Pause";
  frame();
}

function pause() {
  cancelAnimationFrame(shown.request);
  shown.request = null;
  $("play").textContent = "Play";
}

all("#layers button").forEach((button, i) => button.onclick = () => showLayer(i));
for (const button of all("[data-event]")) button.onclick = () => watch(Number(button.dataset.event));
$("play").onclick = () => shown.request ? pause() : playUntil(shown.lastTick);
$("again").onclick = () => watch(shown.index);
$("leave").onclick = leave;
$("seek").oninput = () => {
  pause();
  shown.tick = $("seek").valueAsNumber;
  draw();
};
$("ramp").style.background = `linear-gradient(to right, ${data.Ramp})`;
showLayer(0);
