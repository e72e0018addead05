// The types of `player.js`, which wasm-bindgen makes from the crate in `../src`.

export default function init(source: { module_or_path: Promise<Response> }): Promise<unknown>;

export function recordingName(): string | undefined;
export function recordingBytes(): Uint8Array<ArrayBuffer> | undefined;

export class Input {
    button(name: string, isPressed: boolean): void;
    pointer(x: number, y: number): void;
    motion(x: number, y: number): void;
    wheel(x: number, y: number): void;
    touch(finger: number, x: number, y: number): void;
    lift(finger: number): void;
    text(text: string): void;
    focus(hasFocus: boolean): void;
    fullscreen(isFullscreen: boolean): void;
}

export class Player {
    constructor(packed: Uint8Array, seed: bigint);
    drawOn(canvas: HTMLCanvasElement): void;
    unlockSound(): void;
    silence(): void;
    step(input: Input, seconds: number, width: number, height: number): void;
    draw(width: number, height: number): void;
    close(): void;
    usesKey(key: string): boolean;
    takeCopiedText(): string | undefined;
    takeRequestToSaveRecording(): boolean;
    readonly isOver: boolean;
    readonly isTyping: boolean;
    readonly wantsPointerLock: boolean;
    readonly wantsFullscreen: boolean;
}
