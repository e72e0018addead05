// Turns the page's events into the game's.
import { element } from "./messages.js";

/** @typedef {import("./player.js").Input} Input */
/** @typedef {import("./player.js").Player} Player */

const MOUSE_BUTTONS = ["MouseLeft", "MouseMiddle", "MouseRight", "MouseBack", "MouseForward"];
/** A wheel's notch in pixels, lines and pages, which is the order of `deltaMode`. */
const NOTCH = [100, 3, 1];
/** @type {Record<string, string | undefined>} The control characters that stand for a text entry's shortcuts. */
const SHORTCUTS = { a: "\u0001", c: "\u0003", x: "\u0018" };
const BACKSPACE = "\u0008";
/** No text entry holds more. */
const MAX_TEXT = 10_000;
/** The hidden field always holds this, since a phone's keyboard reports Backspace only if it deletes something. */
const FILLER = "\u200b";

const canvas = element("canvas");
const field = /** @type {HTMLInputElement} */ (element("#typing"));

/**
 * @param {Input} input
 * @param {Player} player
 * @param {AbortSignal} signal Stops the listening.
 */
export function listen(input, player, signal) {
    listenToKeys(input, player, signal);
    listenToText(input, signal);
    listenToMouse(input, signal);
    listenToTouch(input, signal);
    addEventListener("blur", () => input.focus(false), { signal });
    addEventListener("focus", () => input.focus(true), { signal });
}

/**
 * Gives the keyboard to the hidden field while the game takes text. That brings input methods, and a phone's keyboard.
 * @param {boolean} isTyping
 */
export function followTyping(isTyping) {
    if (isTyping && document.activeElement === canvas) {
        field.value = FILLER;
        field.focus();
    } else if (!isTyping && document.activeElement === field) {
        canvas.focus();
    }
}

/**
 * @param {Input} input
 * @param {Player} player
 * @param {AbortSignal} signal
 */
function listenToKeys(input, player, signal) {
    /** @type {Set<string>} */
    const held = new Set();
    /** @type {(event: KeyboardEvent) => string} */
    const nameOf = (event) => event.code.replace(/^Meta/, "Super") || event.key;

    /** @type {(event: KeyboardEvent) => boolean} Whether the browser should also do what it does with this key. */
    const isBrowsers = (event) => {
        if (event.target === field) return !["Backspace", "Tab", "Home", "ArrowLeft", "ArrowUp"].includes(event.key);
        if (/^F\d/.test(event.code)) return !player.usesKey(event.code);
        return event.metaKey || (event.ctrlKey && !player.usesKey("ControlLeft") && !player.usesKey("ControlRight"));
    };

    addEventListener("keydown", (event) => {
        if (event.isComposing || event.target instanceof HTMLButtonElement) return;
        if (!event.repeat) {
            held.add(nameOf(event));
            input.button(nameOf(event), true);
        }
        if (event.target === field) {
            const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
            // A layout without Latin letters uses the key in the letter's place.
            const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "");
            const shortcut = isCommand ? SHORTCUTS[letter.toLowerCase()] : undefined;
            if (shortcut) {
                event.preventDefault();
                input.text(shortcut);
            } else if (event.key === "Backspace" && event.repeat) {
                input.text(BACKSPACE);
            }
        }
        if (!isBrowsers(event)) event.preventDefault();
    }, { signal });

    addEventListener("keyup", (event) => {
        // macOS reports no release of a key while Command is held.
        for (const name of event.key === "Meta" ? [...held] : [nameOf(event)]) {
            if (held.delete(name)) input.button(name, false);
        }
    }, { signal });
}

/**
 * @param {Input} input
 * @param {AbortSignal} signal
 */
function listenToText(input, signal) {
    const take = () => {
        const text = field.value.replaceAll(FILLER, "").replace(/\p{Cc}/gu, "").slice(0, MAX_TEXT);
        input.text(field.value === "" ? BACKSPACE : text);
        field.value = FILLER;
    };
    field.addEventListener("compositionend", take, { signal });
    field.addEventListener("input", (event) => {
        if (!(/** @type {InputEvent} */ (event).isComposing)) take();
    }, { signal });
}

/**
 * @param {Input} input
 * @param {AbortSignal} signal
 */
function listenToMouse(input, signal) {
    /** @type {Set<number>} */
    const held = new Set();
    addEventListener("pointermove", (event) => {
        if (event.pointerType === "touch") return;
        if (document.pointerLockElement) input.motion(event.movementX, event.movementY);
        else input.pointer(event.clientX, event.clientY);
    }, { signal });

    // Pointer events report only the first of several buttons.
    canvas.addEventListener("mousedown", (event) => {
        event.preventDefault();
        takeFocus();
        if (!document.pointerLockElement) input.pointer(event.clientX, event.clientY);
        held.add(event.button);
        input.button(MOUSE_BUTTONS[event.button] ?? "", true);
    }, { signal });
    addEventListener("mouseup", (event) => {
        if (!held.delete(event.button)) return;
        // Otherwise the side buttons would leave the page.
        event.preventDefault();
        input.button(MOUSE_BUTTONS[event.button] ?? "", false);
    }, { signal });

    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("wheel", (event) => {
        event.preventDefault();
        const notch = NOTCH[event.deltaMode];
        input.wheel(event.deltaX / notch, -event.deltaY / notch);
    }, { signal, passive: false });
}

/**
 * @param {Input} input
 * @param {AbortSignal} signal
 */
function listenToTouch(input, signal) {
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
        canvas.addEventListener(type, (event) => {
            if (event.pointerType !== "touch") return;
            if (type === "pointerdown") takeFocus();
            // A cancelled touch has no position.
            if (type !== "pointercancel") input.touch(event.pointerId, event.clientX, event.clientY);
            if (type === "pointerup" || type === "pointercancel") input.lift(event.pointerId);
        }, { signal });
    }
    canvas.addEventListener("touchend", (event) => {
        // Otherwise the browser would make a click of it as well.
        if (event.cancelable) event.preventDefault();
        // An iPhone shows its keyboard only for a field that is focused during a touch.
        if (document.activeElement === field) {
            canvas.focus();
            field.focus();
        }
    }, { signal });
}

/** A page inside another gets no keys until this is done. */
function takeFocus() {
    if (document.activeElement !== field || !document.hasFocus()) canvas.focus();
}
