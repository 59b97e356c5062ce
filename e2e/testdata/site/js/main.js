import { sum } from "./sum.js";

const loaded = (element, event) => new Promise((resolve, reject) => {
  element.addEventListener(event, resolve);
  element.onerror = reject;
});

const rows = (await (await fetch("data.csv")).text()).trim().split("\n").slice(1);

const sprite = new Image();
sprite.src = "sprites/" + "a" + ".png";
await loaded(sprite, "load");
document.querySelector("#sprites").innerHTML = `<img src="sprites/${"b"}.png" alt="">`;
document.querySelector("#late").style.backgroundImage = "url(sprites/a.png)";

const sound = new Audio("beep.wav");
await loaded(sound, "loadedmetadata");

const request = new XMLHttpRequest();
request.open("GET", "data.csv");
request.send();
await loaded(request, "load");

const worker = new Worker("js/worker.js");
worker.postMessage("../data.csv");

window.facts = JSON.stringify({
  classic: shopName,
  total: sum(rows.map((row) => Number(row.split(",")[1]))),
  sprite: sprite.naturalWidth,
  sound: sound.duration,
  fonts: (await document.fonts.load("32px Icons", "\uea60")).length,
  xhr: request.responseText.length,
  worker: (await loaded(worker, "message")).data,
  visits: localStorage.visits,
  pages: sessionStorage.pages,
});
document.body.append(Object.assign(document.createElement("pre"), { textContent: window.facts }));
