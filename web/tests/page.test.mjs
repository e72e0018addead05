import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { Site, downloaded, frames, said } from "./support.mjs";

const site = new Site();
const NAME = '</title><script>globalThis.isRun = true</script> & "{{stamp}}"';

before(async () => {
    await site.start();
    site.game("probe", `return {
        onInput = function(self, event)
            if event.pressed then print("pressed", event.key or event.button, Input.pointer.x) end
            if not event.pressed then return end
            if event.key == "KeyL" then Input.pointerCaptured = true end
            if event.key == "Escape" then Input.pointerCaptured = false end
            if event.key == "KeyF" then Window.fullscreen = not Window.fullscreen end
            if event.key == "KeyQ" then Scene.quit() end
            if event.key == "KeyS" then Save.set("note", string.rep("x", 1000)) end
            if event.key == "KeyE" then while true do pcall(function() while true do end end) end end
        end,
        onUpdate = function(self, dt)
            local entry = Scene.findByName("Entry"):getComponent("TextEntry")
            print(\`frame {Time.frame} dt {dt} view {Input.viewSize.x} moved {Input.pointerDelta.x} wheel {Input.wheel.y} full {Window.fullscreen} text [{entry.text}]\`)
        end,
    }`, {
        settings: `name: ${JSON.stringify(NAME)}, recording: (keep: true)`,
        entities: '(name: "Entry", components: [TextEntry(), Rect(vertical: Top)])',
    });
});
after(() => site.stop());

async function probe(t, options) {
    const page = await site.play(await site.page(t, options), "probe");
    await said(page, /^frame 2 /);
    return page;
}

test("the project's name is text, and nothing plays before the click", async (t) => {
    const page = await site.page(t);
    await page.goto(`${site.url}probe`);
    await page.waitForSelector("#play");
    await frames(page, 5);
    assert.deepEqual([await page.title(), await page.textContent("h1")], [NAME, NAME]);
    assert.equal(await page.evaluate(() => globalThis.isRun), undefined);
    assert.deepEqual(page.lines.filter((line) => line.startsWith("frame")), []);
});

test("the canvas fills its frame in the screen's pixels, and the game counts in the page's", async (t) => {
    const page = await probe(t, { deviceScaleFactor: 2 });
    await page.setViewportSize({ width: 250, height: 300 });
    await said(page, /view 250 /);
    assert.deepEqual(await page.$eval("canvas", (canvas) => [canvas.width, canvas.height]), [500, 600]);
    await page.mouse.click(100, 200, { button: "right" });
    await said(page, /^pressed\s+Right\s+100$/);
});

test("inside a page that scrolls, keys and the wheel go to the game", async (t) => {
    fs.writeFileSync(path.join(site.root, "outer.html"), '<body style="height: 5000px"><iframe src="probe/"></iframe>');
    const page = await site.page(t);
    await page.goto(`${site.url}outer.html`);
    await page.frameLocator("iframe").locator("#play").click();
    for (const key of ["Space", "ArrowDown", "PageDown"]) {
        await page.keyboard.press(key);
        await said(page, new RegExp(`^pressed\\s+${key}`));
    }
    await page.mouse.wheel(0, 200);
    await said(page, /wheel -2 /);
    await frames(page, 10);
    assert.equal(await page.evaluate(() => scrollY), 0);
});

test("the pointer is locked, and a lock that the browser ends is an Escape", async (t) => {
    const page = await probe(t);
    await page.keyboard.press("KeyL");
    await page.waitForFunction(() => document.pointerLockElement);
    await page.evaluate(() => dispatchEvent(new PointerEvent("pointermove", { pointerType: "mouse", movementX: 700 })));
    await said(page, /moved 700 /);
    await page.evaluate(() => document.exitPointerLock());
    await said(page, /^pressed\s+Escape/);
});

test("the game asks for fullscreen, and hears when the browser ends it", async (t) => {
    const page = await probe(t);
    await page.keyboard.press("KeyF");
    await page.waitForFunction(() => document.fullscreenElement);
    await said(page, /full true/);
    await page.evaluate(() => document.exitFullscreen());
    await said(page, /full false/);
    await frames(page, 5);
    assert.equal(await page.evaluate(() => document.fullscreenElement), null);
});

test("text is typed, composed, deleted, cut and pasted", async (t) => {
    const page = await probe(t, { permissions: ["clipboard-read", "clipboard-write"] });
    await page.mouse.click(160, 20);
    await page.waitForFunction(() => document.activeElement.id === "typing");
    await page.keyboard.type("ab cx");
    await page.keyboard.press("Backspace");
    const keyboard = await page.context().newCDPSession(page);
    await keyboard.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
    await keyboard.send("Input.insertText", { text: "你é" });
    await said(page, /\[ab c你é\]/);
    await page.keyboard.press("Control+a");
    await page.keyboard.press("Control+x");
    await said(page, /text \[\]/);
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "ab c你é");
    await page.keyboard.press("Control+v");
    await said(page, /\[ab c你é\]/);
});

test("a gamepad's buttons and sticks arrive", async (t) => {
    const page = await probe(t);
    await page.evaluate(() => {
        const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
        globalThis.pad = { id: "Pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
        navigator.getGamepads = () => [structuredClone(globalThis.pad)];
    });
    await frames(page, 3);
    await page.evaluate(() => (globalThis.pad.buttons[0] = { pressed: true, value: 1 }));
    await said(page, /^pressed\s+\w*South/);
    await page.evaluate(() => (globalThis.pad.axes[1] = -1));
    await said(page, /^pressed\s+\w*LeftStickUp/);
});

test("a hidden tab plays no frames, and its time is not made up for", async (t) => {
    const page = await probe(t);
    const setHidden = (value) => page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }, value);
    await setHidden(true);
    page.lines.length = 0;
    await frames(page, 20);
    assert.deepEqual(page.lines, []);
    await setHidden(false);
    assert.equal((await said(page, /dt (\S+)/))[1], "0.016666");
});

test("a lost context is told, and the game goes on when it is back", async (t) => {
    const page = await probe(t);
    await page.$eval("canvas", (canvas) => {
        globalThis.context = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        globalThis.context.loseContext();
    });
    await page.getByText("taken away the game's graphics").waitFor();
    await page.evaluate(() => globalThis.context.restoreContext());
    await page.waitForSelector("#cover", { state: "hidden" });
    const brightness = await page.$eval("canvas", async (canvas) => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy.drawImage(canvas, 0, 0, 1, 1);
        return copy.getImageData(0, 0, 1, 1).data[2];
    });
    assert.ok(brightness > 20, `the canvas is black: ${brightness}`);
});

test("full storage is told, and the game is saved once there is room", async (t) => {
    const page = await probe(t);
    await page.evaluate(() => {
        for (let size = 1 << 23; size >= 1; size >>= 1) {
            try {
                localStorage.setItem(`filler ${size}`, "x".repeat(size));
            } catch {
                // The next is smaller.
            }
        }
    });
    await page.keyboard.press("KeyS");
    await page.getByText("the browser's storage is full").waitFor();
    await page.evaluate(() => localStorage.clear());
    await page.waitForFunction(() => Object.values(localStorage).some((text) => text.includes("xxx")));
});

test("an endless loop is stopped and told", async (t) => {
    const page = await probe(t);
    await page.keyboard.press("KeyE");
    await page.getByText(/main\.luau:\d+.*endless loop/).waitFor();
});

test("a game that quits says so", async (t) => {
    const page = await probe(t);
    await page.keyboard.press("KeyQ");
    await page.getByText("The game has ended.").waitFor();
});

test("a panic is told, and the recording can still be saved", async (t) => {
    const page = await probe(t);
    // wgpu panics when it gets no texture.
    await page.evaluate(() => (WebGL2RenderingContext.prototype.createTexture = () => null));
    await page.setViewportSize({ width: 300, height: 400 });
    await page.getByText("The game has crashed").waitFor();
    assert.match(await page.textContent("#detail"), /panicked/);
    const recording = await downloaded(page, () => page.click("#cover .save"));
    assert.match(fs.readFileSync(recording, "latin1"), /^CUELIGHT RECORDING/);
});

test("a browser without WebGL2 is told so", async (t) => {
    const page = await site.page(t);
    await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await page.goto(`${site.url}probe/`);
    await page.getByText("This game needs WebGL2").waitFor();
});

test("each file that is missing, cut or not reached is told", async (t) => {
    const missing = (route) => route.fulfill({ status: 404 });
    const cut = async (route) => route.fulfill({ body: (await (await route.fetch()).body()).subarray(0, 500) });
    const faults = [
        ["player.wasm", missing, "could not be downloaded"],
        ["player.wasm", cut, "could not be downloaded"],
        ["game.pack", (route) => route.abort(), "could not be downloaded"],
        ["game.pack", cut, "data is damaged"],
        ["player.js", missing, "could not be downloaded"],
    ];
    for (const [file, fault, message] of faults) {
        const page = await site.page(t);
        await page.route((url) => url.pathname.endsWith(file), fault);
        await page.goto(`${site.url}probe/`);
        await page.locator("#cover").getByText(message).waitFor();
    }
});

test("a page that is opened as a file says how to serve it", async (t) => {
    const page = await site.page(t);
    await page.goto(`file://${site.root}/probe/index.html`);
    await page.getByText("only from a web server").waitFor();
});
