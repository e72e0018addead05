// What the page shows besides the game: the cover before it and after it, and notices over it.
import { recordingBytes, recordingName } from "./player.js";

/**
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function element(selector) {
    return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @typedef {{ name: string, bytes: Uint8Array<ArrayBuffer> }} Recording */

/** @type {Recording | undefined} What the cover's button saves. */
let lastRecording;

/**
 * The run so far, if the game keeps it. After a crash the player answers no more, but it does while it tells of a panic.
 * @returns {Recording | undefined}
 */
function takeRecording() {
    try {
        const name = recordingName();
        const bytes = recordingBytes();
        return name && bytes ? { name, bytes } : undefined;
    } catch {
        return undefined;
    }
}

/** @param {Recording | undefined} recording */
export function saveRecording(recording = takeRecording()) {
    if (!recording) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([recording.bytes]));
    link.download = recording.name;
    link.click();
    // The browser may read it long after the click, as when it asks where to save.
    setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

/**
 * Hides the game behind a message.
 * @param {string} message
 * @param {unknown} [detail] The cause, for the game's maker.
 */
export function showCover(message, detail = "") {
    element("#message").textContent = message;
    element("#detail").textContent = detail instanceof Error ? detail.message : String(detail);
    element("progress").hidden = true;
    element("#play").hidden = true;
    element("#reload").hidden = false;
    lastRecording = takeRecording();
    element("#cover .save").hidden = !lastRecording;
    element("#cover").hidden = false;
}

export function hideCover() {
    element("#cover").hidden = true;
}

/**
 * Shows a message over the game. While one is open, later ones are left out, since they mostly follow from it.
 * @param {string} message
 */
export function showNotice(message) {
    if (!element("#notice").hidden) return;
    element("#notice p").textContent = message;
    element("#notice").hidden = false;
    element("#notice .save").hidden = !recordingName();
}

function closeNotice() {
    element("#notice").hidden = true;
    element("canvas").focus();
}

element("#dismiss").addEventListener("click", closeNotice);
element("#cover .save").addEventListener("click", () => saveRecording(lastRecording));
element("#notice .save").addEventListener("click", () => {
    saveRecording();
    closeNotice();
});
