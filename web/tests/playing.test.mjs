import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Site, cuelight, downloaded, frames, said } from "./support.mjs";

const site = new Site();
before(() => site.start());
after(() => site.stop());

// Prints what the hero does, so that the browser's run can be compared with its replay line by line.
const SPY = `return { onLateUpdate = function(self)
    local at = Scene.findByName("Hero").transform.position
    print("hero", Time.frame, at.x, at.y, at.z, math.random(), Scene.paused)
end }`;

function coinRun(name) {
    return site.project(name, {
        "spy.luau": SPY,
        "spy.ron": 'Scene(version: 1, entities: [(name: "Spy", runs_when_paused: true, components: [Script(source: "spy.luau")])])',
        "project.ron": (text) => text.replace('autoload: [', 'autoload: ["spy.ron", '),
    }, "coin-run");
}

async function hero(page, isWanted) {
    for (let tries = 0; tries < 600; tries++) {
        const [, , x, y, z, , paused] = (await said(page, /^hero\s.*/))[0].split(/\s+/);
        if (isWanted({ x: +x, y: +y, z: +z, isPaused: paused === "true" })) return { x: +x, y: +y, z: +z };
    }
    assert.fail(`the hero never met ${isWanted}`);
}

/** Saves the recording, and replays it on the desktop. That fails if any frame's callbacks or places differ. */
async function assertReplays(page, project, heard) {
    const recording = await downloaded(page, () => page.keyboard.press("F9"));
    const trace = `${project}.jsonl`;
    const replayed = cuelight("run", project, "--headless", "--replay", recording, "--trace", trace).trim().split("\n");
    assert.ok(replayed.length >= 4);
    assert.deepEqual(replayed, heard.slice(0, replayed.length));
    return fs.readFileSync(trace, "utf8");
}

function hear(page) {
    const heard = [];
    page.on("console", (message) => message.type() === "log" && heard.push(message.text()));
    return heard;
}

test("coin-run is played with keys, with sound, from its own folder alone, and replays on the desktop", async (t) => {
    const project = coinRun("keys");
    const page = await site.page(t);
    const heard = hear(page);
    const fetched = [];
    page.on("request", (request) => fetched.push(request.url()));
    await page.addInitScript(() => {
        globalThis.AudioContext = class extends AudioContext {
            createBufferSource() {
                const source = super.createBufferSource();
                source.addEventListener("ended", () => (globalThis.isHeard ||= source.buffer.getChannelData(0).some(Boolean)));
                return source;
            }
        };
    });
    await site.play(page, "keys");
    const start = await hero(page, () => true);
    await page.keyboard.down("KeyW");
    const ahead = await hero(page, ({ z }) => z < start.z - 1.5);
    await page.keyboard.up("KeyW");
    await page.keyboard.down("Space");
    await hero(page, ({ y }) => y > ahead.y + 0.5);
    await page.waitForFunction(() => globalThis.isHeard);
    assert.deepEqual(fetched.filter((url) => !url.startsWith(`${site.url}keys`)), []);
    assert.match(await assertReplays(page, project, heard), /onPhysicsUpdate/);
});

test("coin-run is played with two fingers, and replays on the desktop", async (t) => {
    const project = coinRun("touch");
    const page = await site.page(t, { hasTouch: true, isMobile: true });
    const heard = hear(page);
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await page.goto(`${site.url}touch/`);
    await page.tap("#play");
    const start = await hero(page, () => true);
    const thumb = { id: 1, x: 46, y: 106 };
    await touch("touchStart", { ...thumb, y: 134 });
    await touch("touchMove", thumb);
    const ahead = await hero(page, ({ z }) => z < start.z - 1);
    await touch("touchStart", thumb, { id: 2, x: 279, y: 139 });
    await hero(page, ({ y }) => y > ahead.y + 0.5);
    await touch("touchEnd");
    await page.touchscreen.tap(304, 36);
    await hero(page, ({ isPaused }) => isPaused);
    await assertReplays(page, project, heard);
});

const keepRecording = (text) => text.replace("version: 1,", "version: 1, recording: (keep: true),");

for (const sample of ["playground", "vault"]) {
    test(`${sample} draws without an error, and replays on the desktop`, async (t) => {
        const project = site.project(sample, { "project.ron": keepRecording }, sample);
        const page = await site.play(await site.page(t), sample);
        await page.keyboard.down("KeyW");
        await frames(page, 30);
        const recording = await downloaded(page, () => page.keyboard.press("F9"));
        assert.deepEqual(page.lines.filter((line) => /error|invalid/i.test(line)), []);
        cuelight("run", project, "--headless", "--replay", recording);
    });
}

// The showroom has lamp shadows, custom shaders that read depths, glass and text. The vault has skins.
for (const sample of ["showroom", "vault"]) {
    test(`${sample} looks as on the desktop`, async (t) => {
        const name = `still-${sample}`;
        const project = site.project(name, {
            "stop.luau": 'return { onAwake = function() Time.scale = 0; Window.quality = "High" end }',
            "stop.ron": 'Scene(version: 1, entities: [(components: [Script(source: "stop.luau")])])',
            "project.ron": (text) => keepRecording(text).replace("version: 1,", 'version: 1, autoload: ["stop.ron"],'),
        }, sample);
        const page = await site.play(await site.page(t, { viewport: { width: 640, height: 360 } }), name);
        await frames(page, 3);
        const inBrowser = await page.screenshot();
        const recording = await downloaded(page, () => page.keyboard.press("F9"));
        cuelight("run", project, "--headless", "--replay", recording, "--screenshot", `${project}.png`);
        const share = await differentShare(page, inBrowser, fs.readFileSync(`${project}.png`));
        assert.ok(share < 0.02, `${share} of the pixels differ`);
    });
}

/** The share of two PNGs' pixels that differ visibly. */
function differentShare(page, ...pictures) {
    return page.evaluate(async (pictures) => {
        const [first, second] = await Promise.all(pictures.map(async (bytes) => {
            const canvas = new OffscreenCanvas(160, 90).getContext("2d");
            const size = { resizeWidth: 160, resizeHeight: 90, resizeQuality: "high" };
            canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)]), size), 0, 0);
            return canvas.getImageData(0, 0, 160, 90).data;
        }));
        return first.filter((green, index) => index % 4 === 1 && Math.abs(green - second[index]) > 12).length / (160 * 90);
    }, pictures.map((picture) => [...picture]));
}

test("large numbers, errors and deep calls are as on the desktop", async (t) => {
    const project = site.game("numbers", `return { onStart = function(self)
        Save.set("big", 2^40)
        print(Save.get("big"), Random.new(1):integer(0, 2^40), 10^15, math.sin(1e22), 2^0.5, 0/0)
        print(pcall(error, "caught"))
        print(pcall(function() local function deep() return pcall(deep) end return select("#", deep()) > 50 end))
        task.cancel(task.delay(self, 0, function() print("cancelled") end))
        print(string.format("%d %5.2f", -2^40, 1 / 3))
    end, onUpdate = function() print(Time.frame) end }`, { settings: "recording: (keep: true)" });
    const page = await site.page(t);
    const heard = hear(page);
    await site.play(page, "numbers");
    await said(page, /^5$/);
    await assertReplays(page, project, heard);
});

test("each game finds its own saved game after a reload, with what it saved as the tab closed", async (t) => {
    const script = `return {
        onStart = function() print("found", Save.get("visits"), Save.get("left")); Save.set("visits", (Save.get("visits") or 0) + 1) end,
        onDestroy = function() Save.set("left", "goodbye") end,
    }`;
    site.game("first", script);
    site.game("second", script);
    const page = await site.page(t);
    for (const [name, found] of [["first", "nil nil"], ["first", "1 goodbye"], ["second", "nil nil"], ["first", "2 goodbye"]]) {
        await site.play(page, name);
        assert.equal((await said(page, /^found\s+(.*)/))[1].replace(/\s+/, " "), found);
    }
});

test("a script's error offers the recording, whose replay has the error", async (t) => {
    const script = "return { onUpdate = function(self) if Time.frame == 3 then self.door.open = true end end }";
    const project = site.game("error", script, { settings: "recording: (keep: true)" });
    const page = await site.play(await site.page(t), "error");
    await page.getByText(/main\.luau:1.*'open'/).waitFor();
    const recording = await downloaded(page, () => page.click("#notice .save"));
    assert.throws(() => cuelight("run", project, "--headless", "--replay", recording), ({ stderr }) => {
        return /main\.luau:1.*'open'/.test(stderr) && !/drift/.test(stderr);
    });
});

test("a script saves the recording, unless the project keeps none", async (t) => {
    const script = 'return { onUpdate = function() if Time.frame == 2 then Scene.saveRecording() end print("frame", Time.frame) end }';
    site.game("asks", script, { settings: 'name: "Asks", recording: (keep: true)' });
    site.game("keeps-none", script);
    const page = await site.page(t);
    const names = [];
    page.on("download", (download) => names.push(download.suggestedFilename()));
    await downloaded(page, () => site.play(page, "asks"));
    await page.goto("about:blank");
    page.lines.length = 0;
    await site.play(page, "keeps-none");
    await page.keyboard.press("F9");
    await said(page, /^frame\s+20$/);
    assert.deepEqual(names, ["Asks-frame-2.cuerec"]);
});
