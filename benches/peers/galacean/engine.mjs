// Boots the real Galacean engine in Node, on a canvas that draws nothing, with a hand-driven clock.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";

const manifest = new URL("package.json", import.meta.url);
export const VERSION = JSON.parse(fs.readFileSync(manifest)).dependencies["@galacean/engine"];
const home = path.resolve(process.env.GALACEAN_HOME ?? path.join(os.tmpdir(), `galacean-peer-${VERSION}`));
const require = createRequire(path.join(home, "index.js"));

/** Installs the pinned engine into the cache folder, unless it is already there. */
export function install() {
  if (fs.existsSync(path.join(home, "node_modules/@galacean/engine"))) return;
  if (process.env.GALACEAN_HOME) throw new Error(`@galacean/engine is not installed under ${home}`);
  fs.mkdirSync(home, { recursive: true });
  fs.copyFileSync(manifest, path.join(home, "package.json"));
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: home, stdio: ["ignore", 2, 2] });
}

/** The engine as one script for a page. */
export function browserScript() {
  return path.join(home, "node_modules/@galacean/engine/dist/browser.min.js");
}

// A WebGL 2 context that accepts every call, so that the engine's own render code runs to its end.
function blindContext() {
  const answers = {
    isContextLost: () => false,
    getExtension: () => null,
    getParameter: (key) => (key === gl.VERSION ? "WebGL 2.0" : 16),
    getProgramParameter: (_, key) => (key === gl.LINK_STATUS ? true : 0),
    checkFramebufferStatus: () => gl.FRAMEBUFFER_COMPLETE,
    drawingBufferWidth: 100,
    drawingBufferHeight: 100,
  };
  let constants = 0;
  const gl = new Proxy(answers, {
    get: (known, name) => (known[name] ??= /^[A-Z]/.test(name) ? ++constants : () => ({})),
  });
  return gl;
}

function blindCanvas() {
  const gl = blindContext();
  return Object.assign(new EventTarget(), {
    width: 100,
    height: 100,
    clientWidth: 100,
    clientHeight: 100,
    getBoundingClientRect: () => ({ left: 0, top: 0 }),
    getContext: () => gl,
  });
}

// Images and script tags load nothing and report success, so no address is ever fetched.
function fakeBrowser() {
  class Loadable {
    width = 256;
    height = 256;
    set src(_) {
      queueMicrotask(() => this.onload?.());
    }
  }
  Object.assign(globalThis, {
    window: new EventTarget(),
    document: { createElement: () => new Loadable(), body: { appendChild() {} }, addEventListener() {} },
    Image: Loadable,
    cancelAnimationFrame() {},
  });
}

// Without colliders the backend has nothing to do; the fixed-step loop belongs to the engine's core.
const emptyPhysics = {
  initialize: async () => {},
  createPhysicsManager: () => ({}),
  createPhysicsScene: () => ({ update() {}, destroy() {} }),
};

/** Returns the engine's exports, a fresh engine without a scene, its canvas, and `step(dt)` for one frame. */
export async function boot() {
  fakeBrowser();
  const log = console.log;
  console.log = () => {}; // the engine's start-up banners
  const G = require("@galacean/engine");
  if (G.version !== VERSION) throw new Error(`the engine is ${G.version}, not ${VERSION}`);
  const canvas = blindCanvas();
  const engine = await G.WebGLEngine.create({ canvas, physics: emptyPhysics });
  console.log = log;
  engine.sceneManager.scenes[0].destroy();

  // The clock restarts from zero each frame, so that rounding never builds up in dt.
  let millis = 0;
  Object.defineProperty(globalThis, "performance", { value: { now: () => millis }, configurable: true });
  function step(dt) {
    millis = 0;
    engine.time._reset();
    millis = dt * 1000;
    engine.update();
    if (engine.time.deltaTime !== dt) throw new Error(`asked for dt ${dt}, the engine used ${engine.time.deltaTime}`);
  }
  return { G, engine, canvas, step };
}
