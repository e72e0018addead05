// Downloads the game, waits for a click, and plays it.
import { followTyping, listen } from "./input.js";
import { element, hideCover, saveRecording, showCover, showNotice } from "./messages.js";
import init, { Input, Player } from "./player.js";
import { Requests } from "./requests.js";

const CRASHED = "The game has crashed. Reload to play again.";
const FIRST_FRAME_SECONDS = 1 / 60;

const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
/** It is aborted when the game can go no further, which ends every listener and the frames. */
const life = new AbortController();
const { signal } = life;

/**
 * Ends the game, with the first reason that is given.
 * @param {string} message
 * @param {unknown} [detail]
 */
function end(message, detail) {
    if (signal.aborted) return;
    life.abort();
    if (detail) console.error(detail);
    showCover(message, detail);
    document.exitPointerLock?.();
}

// The player calls these.
Object.assign(globalThis, { cuelight: { warn: showNotice, crash: (/** @type {string} */ why) => end(CRASHED, why) } });

/**
 * A file of the game, whose arrival moves the loading bar.
 * @param {string} name
 * @param {string} type Some hosts give the wrong one.
 * @returns {Promise<Response>}
 */
async function download(name, type) {
    const response = await fetch(`${name}?${document.body.dataset.stamp}`);
    if (!response.ok || !response.body) throw new Error(`${name}: the server answered ${response.status}`);
    const bar = /** @type {HTMLProgressElement} */ (element("progress"));
    const counter = new TransformStream({
        transform(chunk, next) {
            bar.value += chunk.byteLength;
            next.enqueue(chunk);
        },
    });
    return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": type } });
}

/**
 * What the browser lacks, if anything.
 * @returns {string | undefined}
 */
function missingFeature() {
    if (!globalThis.WebAssembly || !("Exception" in WebAssembly)) {
        return "This browser is too old for the game, or has WebAssembly turned off. Try an up-to-date one.";
    }
    const gl = document.createElement("canvas").getContext("webgl2");
    const hasFloats = gl?.getExtension("EXT_color_buffer_float") ?? gl?.getExtension("EXT_color_buffer_half_float");
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
    if (hasFloats) return undefined;
    return "This game needs WebGL2. Turn on hardware acceleration in the browser's settings, or try another browser.";
}

/** Plays a game, one frame for each of the browser's. */
class Loop {
    #input = new Input();
    /** @type {number | undefined} When the last frame began, unless the game has stood still since. */
    #last;
    #hasGraphics = true;
    /** @type {[number, number] | undefined} The canvas in the screen's own pixels, where the browser tells that. */
    #pixels;

    /** @param {Player} player */
    constructor(player) {
        this.player = player;
        canvas.addEventListener("webglcontextlost", (event) => this.#onContextLost(event), { signal });
        canvas.addEventListener("webglcontextrestored", () => this.#onContextRestored(), { signal });
        // Rounding the size in CSS pixels can be off by one, which blurs the whole picture.
        new ResizeObserver(([entry]) => {
            const size = entry.devicePixelContentBoxSize?.[0];
            this.#pixels = size && [size.inlineSize, size.blockSize];
        }).observe(canvas);
    }

    draw() {
        const estimate = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
        // The pixel ratio can change, as on another screen, with no change of size in CSS pixels.
        const isCurrent = this.#pixels?.every((it, axis) => Math.abs(it - estimate[axis]) <= devicePixelRatio);
        const [width, height] = (isCurrent && this.#pixels) || estimate;
        this.player.draw(width, height);
    }

    /**
     * Call it during a click.
     * @param {boolean} isTouch
     */
    start(isTouch) {
        this.player.unlockSound();
        hideCover();
        canvas.focus();
        // The game learns from this that it is played on a touch screen.
        if (isTouch) this.#input.lift(0);
        listen(this.#input, this.player, signal);
        const requests = new Requests(this.#input, this.player, signal);
        document.addEventListener("visibilitychange", () => this.#standStill(), { signal });
        addEventListener("pagehide", () => this.#close("The game has been closed."), { signal });

        /** @param {number} time */
        const onFrame = (time) => {
            if (signal.aborted) return;
            requestAnimationFrame(onFrame);
            if (document.hidden || !this.#hasGraphics) return;
            try {
                this.#frame(time, requests);
            } catch (error) {
                // A context that is lost during a frame fails it before its event comes.
                if (!canvas.getContext("webgl2")?.isContextLost()) end(CRASHED, error);
            }
        };
        this.hasStarted = true;
        requestAnimationFrame(onFrame);
    }

    /**
     * @param {number} time
     * @param {Requests} requests
     */
    #frame(time, requests) {
        const seconds = this.#last === undefined ? FIRST_FRAME_SECONDS : (time - this.#last) / 1000;
        this.#last = time;
        this.player.step(this.#input, seconds, canvas.clientWidth, canvas.clientHeight);
        if (this.player.takeRequestToSaveRecording()) saveRecording();
        if (this.player.isOver) return this.#close("The game has ended.");
        if (!canvas.getContext("webgl2")?.isContextLost()) this.draw();
        requests.follow();
        followTyping(this.player.isTyping);
    }

    #standStill() {
        this.#last = undefined;
        this.player.silence();
    }

    /** @param {string} message */
    #close(message) {
        this.player.close();
        end(message);
    }

    /** @param {Event} event */
    #onContextLost(event) {
        // Without this, the browser would not give it back.
        event.preventDefault();
        this.#hasGraphics = false;
        this.#standStill();
        showCover("The browser has taken away the game's graphics. The game goes on when they are back, or reload it.");
    }

    #onContextRestored() {
        if (!this.hasStarted) return location.reload();
        try {
            this.player.drawOn(canvas);
        } catch (error) {
            return end(CRASHED, error);
        }
        this.#hasGraphics = true;
        hideCover();
        canvas.focus();
    }
}

async function main() {
    const missing = missingFeature();
    if (missing) return end(missing);

    let packed;
    try {
        const pack = download("game.pack", "application/octet-stream").then((response) => response.arrayBuffer());
        [packed] = await Promise.all([pack, init({ module_or_path: download("player.wasm", "application/wasm") })]);
    } catch (error) {
        return end("The game could not be downloaded. Check the connection, and reload.", error);
    }

    try {
        const player = new Player(new Uint8Array(packed), crypto.getRandomValues(new BigUint64Array(1))[0]);
        const loop = new Loop(player);
        player.drawOn(canvas);
        // This builds the shaders behind the cover, so that the click is answered at once.
        loop.draw();
        let isTouch = false;
        element("#play").addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
        element("#play").addEventListener("click", () => loop.start(isTouch), { once: true, signal });
    } catch (error) {
        return end("The game could not be started.", error);
    }
    element("progress").hidden = true;
    element("#play").hidden = false;
    element("#play").focus({ preventScroll: true });
}

await main();
