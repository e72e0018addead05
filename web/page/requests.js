// Does what the game asks of the browser. Pointer lock and fullscreen are granted only just after a click or a key, so
// a wish for either waits for the next one.
import { element } from "./messages.js";

/** @typedef {import("./player.js").Input} Input */
/** @typedef {import("./player.js").Player} Player */

export class Requests {
    /** Each is false from a request until the next click or key, so that a refusal is not repeated in every frame. */
    #mayLock = true;
    #mayFill = true;

    /**
     * @param {Input} input
     * @param {Player} player
     * @param {AbortSignal} signal Stops the listening.
     */
    constructor(input, player, signal) {
        this.input = input;
        this.player = player;
        addEventListener("pointerup", (event) => this.#allow(event.pointerType !== "touch"), { signal });
        addEventListener("mousedown", () => this.#allow(true), { signal });
        addEventListener("keydown", (event) => this.#allow(event.key !== "Escape"), { signal });
        document.addEventListener("fullscreenchange", () => input.fullscreen(!!document.fullscreenElement), { signal });
        document.addEventListener("pointerlockchange", () => this.#onLockChange(), { signal });
    }

    /** @param {boolean} mayLock */
    #allow(mayLock) {
        this.#mayLock = mayLock;
        this.#mayFill = true;
    }

    /** The browser keeps the Escape that frees the pointer to itself, and games open their menus with that key. */
    #onLockChange() {
        if (!document.pointerLockElement && this.player.wantsPointerLock && document.hasFocus()) {
            this.#mayLock = false;
            this.input.button("Escape", true);
            this.input.button("Escape", false);
        }
    }

    /** Call it after each frame. */
    follow() {
        const isAfterGesture = navigator.userActivation?.isActive ?? true;
        if (!this.player.wantsPointerLock) {
            if (document.pointerLockElement) document.exitPointerLock();
        } else if (!document.pointerLockElement && this.#mayLock && isAfterGesture) {
            this.#mayLock = false;
            // Phones have no such function, and in older browsers it gives no promise.
            element("canvas").requestPointerLock?.()?.catch(() => {});
        }

        if (!this.player.wantsFullscreen) {
            if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
        } else if (!document.fullscreenEnabled) {
            this.input.fullscreen(false);
        } else if (!document.fullscreenElement && this.#mayFill && isAfterGesture) {
            this.#mayFill = false;
            document.documentElement.requestFullscreen().catch(() => {});
        }

        const copied = this.player.takeCopiedText();
        if (copied !== undefined) navigator.clipboard?.writeText(copied).catch(() => {});
    }
}
