// Exports projects with the editor that CUELIGHT names, serves them, and opens them in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";

// Unlike `import`, this looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");

const FLAGS = [
    "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--autoplay-policy=document-user-activation-required",
    "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
];

export function cuelight(...words) {
    return execFileSync(process.env.CUELIGHT, words, { encoding: "utf8", stdio: "pipe" });
}

/** A folder of exported games, a server for it, and a browser. */
export class Site {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), "cuelight-web-"));
    root = path.join(this.folder, "site");

    async start() {
        fs.mkdirSync(this.root);
        this.server = spawn(process.env.CUELIGHT, ["serve", this.root, "--port", "0"]);
        this.url = String((await once(this.server.stdout, "data"))[0]).trim();
        const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
        this.browser = await chromium.launch({ executablePath, args: FLAGS });
    }

    async stop() {
        await this.browser?.close();
        this.server?.kill();
        fs.rmSync(this.folder, { recursive: true });
    }

    /** Writes a project whose one entity has `script`, and exports it into a folder of the site. */
    game(name, script, { settings = `name: ${JSON.stringify(name)}`, entities = "" } = {}) {
        return this.project(name, {
            "project.ron": `Project(version: 1, main_scene: "main.ron", window: (width: 320, height: 180), ${settings})`,
            "main.ron": `Scene(version: 1, entities: [(name: "Main", components: [Camera(), Script(source: "main.luau")]), ${entities}])`,
            "main.luau": script,
        });
    }

    /** Writes files, over a copy of a sample if one is named, and exports them. Gives the project's folder. */
    project(name, files, sample) {
        const project = path.join(this.folder, name);
        if (sample) cuelight("new", project, "--sample", sample);
        fs.mkdirSync(project, { recursive: true });
        for (const [file, text] of Object.entries(files)) {
            const target = path.join(project, file);
            fs.writeFileSync(target, typeof text === "function" ? text(fs.readFileSync(target, "utf8")) : text);
        }
        cuelight("export", project, "--target", "web", "--out", path.join(this.root, name));
        return project;
    }

    /** A page that has been sent nowhere yet. It keeps what the console shows in `lines`, and is closed after the test. */
    async page(test, options = {}) {
        const context = await this.browser.newContext({ viewport: { width: 320, height: 180 }, ...options });
        test?.after(() => context.close());
        const page = await context.newPage();
        page.setDefaultTimeout(30_000);
        page.lines = [];
        page.on("console", (message) => page.lines.push(message.text()));
        page.on("pageerror", (error) => page.lines.push(`uncaught: ${error.stack}`));
        return page;
    }

    async play(page, name) {
        await page.goto(this.url + name);
        await page.click("#play");
        return page;
    }
}

/** Waits for a line of the console that matches, and forgets it and those before it. */
export async function said(page, pattern) {
    for (let tries = 0; tries < 3000; tries++) {
        const index = page.lines.findIndex((line) => pattern.test(line));
        if (index >= 0) return page.lines.splice(0, index + 1).at(-1).match(pattern);
        await page.waitForTimeout(20);
    }
    throw new Error(`nothing matched ${pattern} in:\n${page.lines.slice(-30).join("\n")}`);
}

export function frames(page, count) {
    return page.evaluate(async (count) => {
        for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
}

/** The path of the file that the page gives after `act`. */
export async function downloaded(page, act) {
    const [download] = await Promise.all([page.waitForEvent("download"), act()]);
    return download.path();
}
