// Usage: node bench.mjs [N]
// Median milliseconds a frame for N scripted entities under one root, with no camera. Prints one JSON line.
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { boot, install, VERSION } from "./engine.mjs";

const WARM_UP = 100;
const FRAMES = 300;
const DT = 0.015625;

async function measure({ variant, count }) {
  const { G, engine, step } = await boot();
  class Spin extends G.Script {
    speed = 90; // degrees a second
    onUpdate(dt) {
      this.entity.transform.rotate(0, this.speed * dt, 0);
    }
  }
  class Tick extends G.Script {
    t = 0;
    onUpdate(dt) {
      this.t += dt;
    }
  }
  const script = variant === "tick" ? Tick : Spin;
  const readWorld = variant.endsWith("world");

  const scene = new G.Scene(engine);
  engine.sceneManager.addScene(scene);
  const root = scene.createRootEntity();
  for (let i = 0; i < count; i++) {
    const entity = root.createChild();
    entity.transform.setPosition(i % 100, 0, Math.floor(i / 100));
    entity.addComponent(script);
  }

  const times = [];
  let sum = 0;
  for (let frame = 0; frame < WARM_UP + FRAMES; frame++) {
    const start = process.hrtime.bigint();
    step(DT);
    if (readWorld) for (const entity of root.children) sum += entity.transform.worldMatrix.elements[0];
    if (frame >= WARM_UP) times.push(Number(process.hrtime.bigint() - start) / 1e6);
  }

  // The scripts must really have run in every frame.
  const last = root.children.at(-1);
  const seconds = (WARM_UP + FRAMES) * DT;
  const miss =
    script === Tick
      ? last.getComponent(Tick).t - seconds
      : last.transform.worldMatrix.elements[8] - Math.sin((seconds * Math.PI) / 2);
  if (!(Math.abs(miss) < 1e-3) || !Number.isFinite(sum)) throw new Error(`${variant} ended in the wrong state`);
  return Number(times.sort((a, b) => a - b)[FRAMES / 2].toFixed(4));
}

if (isMainThread) {
  const count = Number(process.argv[2] ?? 10000);
  if (!Number.isInteger(count) || count < 1) {
    console.error("usage: node bench.mjs [N], with N a whole number from 1");
    process.exit(2);
  }
  install();
  const result = { engine: `Galacean ${VERSION}`, node: process.version, entities: count, frames: FRAMES };
  // One thread a variant, in turn, so that no variant runs on code that was optimised for another.
  for (const variant of ["rotate_world", "tick"]) {
    result[`${variant}_ms`] = await new Promise((resolve, reject) => {
      new Worker(new URL(import.meta.url), { workerData: { variant, count } }).on("message", resolve).on("error", reject);
    });
  }
  console.log(JSON.stringify(result));
} else {
  parentPort.postMessage(await measure(workerData));
}
