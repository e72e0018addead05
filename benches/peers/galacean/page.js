// The scenes of browser.mjs, in Galacean. The address names one.
const G = globalThis.Galacean;
const row = location.hash.slice(1);
const engine = await G.WebGLEngine.create({ canvas: document.querySelector("canvas"), graphicDeviceOptions: { antialias: false } });
engine.canvas.resizeByClientSize();
const root = engine.sceneManager.activeScene.createRootEntity();

class Spin extends G.Script {
  onUpdate(dt) {
    this.entity.transform.rotate(0, 90 * dt, 0);
  }

  // Galacean works a world matrix out only when it is read, and Cuelight works out all of them in each frame.
  onLateUpdate() {
    globalThis.sum = this.entity.transform.worldMatrix.elements[0];
  }
}

if (row === "rotate") {
  for (let i = 0; i < 10000; i++) root.createChild().addComponent(Spin);
} else {
  const side = row === "cubes" ? 100 : 3;
  const eye = root.createChild();
  eye.transform.setPosition(0, 0, side * 1.15 + 2);
  Object.assign(eye.addComponent(G.Camera), { fieldOfView: 70, farClipPlane: side * 2 + 10, msaaSamples: G.MSAASamples.None });
  root.createChild().addComponent(G.DirectLight);
  const mesh = G.PrimitiveMesh.createCuboid(engine, 1, 1, 1);
  const material = new G.PBRMaterial(engine);
  material.metallic = 0;
  material.baseColor.set(1, 0, 0, 1);
  for (let i = 0; i < side * side; i++) {
    const cube = root.createChild();
    cube.transform.setPosition(((i % side) - (side - 1) / 2) * 1.5, (Math.floor(i / side) - (side - 1) / 2) * 1.5, 0);
    Object.assign(cube.addComponent(G.MeshRenderer), { mesh }).setMaterial(material);
  }
}
engine.run();
