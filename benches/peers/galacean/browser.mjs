// Times the web player beside Galacean, in the same Chromium. `./dev web bench` runs it.
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { Site, said } from "../../../web/tests/support.mjs";
import { browserScript, install } from "./engine.mjs";

const ROUNDS = 3;
const FRAMES = { first: 1, rotate: 200, cubes: 12 };
const site = new Site();

function cubes(side) {
  const place = (index) => (index - (side - 1) / 2) * 1.5;
  const cube = (_, i) => `(position: (${place(i % side)}, ${place(Math.floor(i / side))}, 0), components: [Mesh(color: "#ff0000")]),`;
  return `(position: (0, 0, ${side * 1.15 + 2}), components: [Camera(fov: 70, far: ${side * 2 + 10})]),
    (components: [Light(shadows: false)]), ${Array.from({ length: side * side }, cube).join("")}`;
}

function exportScene(name, entities, script = "") {
  site.project(name, {
    "project.ron": 'Project(main_scene: "main.ron", render: (msaa: 1))',
    "main.ron": `Scene(entities: [${entities}])`,
    "script.luau": script || "return {}",
  });
}

// Runs in the page. It times each frame, with the GPU's work if `isDrawn`, and counts the last picture's red pixels.
function timeFrames({ count, isDrawn }) {
  const request = requestAnimationFrame;
  const times = [];
  globalThis.requestAnimationFrame = (frame) => request((time) => {
    if (globalThis.timed) return;
    const began = performance.now();
    frame(time);
    const gl = document.querySelector("canvas").getContext("webgl2");
    const pixels = new Uint8Array(isDrawn ? gl.drawingBufferWidth * 4 : 0);
    if (isDrawn) {
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
      gl.readPixels(0, gl.drawingBufferHeight / 2 + 2, pixels.length / 4, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    }
    if (times.push(performance.now() - began) < count) return;
    const red = pixels.filter((value, index) => index % 4 === 0 && value > pixels[index + 2] + 40).length;
    globalThis.timed = { end: performance.now(), median: times.sort((a, b) => a - b)[count >> 1], red };
  });
  // Nobody takes time to click.
  new MutationObserver(() => {
    const button = document.querySelector("#play");
    if (button?.checkVisibility()) button.click();
  }).observe(document, { subtree: true, attributeFilter: ["hidden"] });
}

async function measure(address, row) {
  const isDrawn = row !== "rotate";
  const page = await site.page(null, { viewport: isDrawn ? { width: 1280, height: 720 } : { width: 64, height: 64 } });
  await page.addInitScript(timeFrames, { count: FRAMES[row], isDrawn });
  await page.goto(site.url + address);
  const timed = await (await page.waitForFunction(() => globalThis.timed, null, { polling: 200, timeout: 300_000 })).jsonValue();
  await page.context().close();
  if (isDrawn && timed.red < 200) throw new Error(`${address} drew ${timed.red} red pixels across its middle`);
  return row === "first" ? timed.end : timed.median;
}

async function timeLoop() {
  exportScene("loop", '(components: [Script(source: "script.luau")])', fs.readFileSync(new URL("../cuelight/loop.luau", import.meta.url)));
  const page = await site.page(null, { viewport: { width: 64, height: 64 } });
  await page.addInitScript(timeFrames, { count: 60, isDrawn: false });
  await page.goto(`${site.url}loop/`);
  await said(page, /^\d+$/);
  const timed = await (await page.waitForFunction(() => globalThis.timed, null, { polling: 200 })).jsonValue();
  console.log(`loop: Cuelight ${timed.median.toFixed(1)} ms`);
}

install();
await site.start();
try {
  site.project("hello", {}, "hello");
  const files = fs.readdirSync(path.join(site.root, "hello")).filter((name) => !["game.zip", "notices.txt"].includes(name));
  const contents = files.map((name) => fs.readFileSync(path.join(site.root, "hello", name)));
  const megabytes = (sizeOf) => (contents.reduce((sum, bytes) => sum + sizeOf(bytes).length, 0) / 1e6).toFixed(2);
  console.log(`hello: ${megabytes((it) => it)} MB, and ${megabytes((it) => zlib.gzipSync(it, { level: 9 }))} MB gzipped`);

  exportScene("first", cubes(3));
  exportScene("cubes", cubes(100));
  const spin = "return { onUpdate = function(self, dt) self.entity.transform:rotate(0, 90 * dt, 0) end }";
  exportScene("rotate", '(components: [Script(source: "script.luau")]),'.repeat(10000), spin);
  fs.copyFileSync(browserScript(), path.join(site.root, "galacean.js"));
  fs.copyFileSync(new URL("page.js", import.meta.url), path.join(site.root, "page.js"));
  fs.writeFileSync(path.join(site.root, "galacean.html"), `<!doctype html><meta charset="utf-8">
    <canvas style="position: fixed; inset: 0; width: 100%; height: 100%"></canvas>
    <script src="galacean.js"></script><script type="module" src="page.js"></script>`);

  for (const row of Object.keys(FRAMES)) {
    const ours = [];
    const theirs = [];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await measure(`${row}/`, row));
      theirs.push(await measure(`galacean.html#${row}`, row));
    }
    const range = (times) => `${Math.min(...times).toFixed(1)} to ${Math.max(...times).toFixed(1)} ms`;
    console.log(`${row}: Cuelight ${range(ours)}; Galacean ${range(theirs)}; ratio ${(Math.min(...ours) / Math.min(...theirs)).toFixed(2)}`);
  }
  await timeLoop();
} finally {
  await site.stop();
}
