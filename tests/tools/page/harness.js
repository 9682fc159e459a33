// A server on traces of the test's own, and a headless browser on its page.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export function launchBrowser() {
  const path = execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser"]);
  return chromium.launch({
    executablePath: String(path).trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

export async function startServer(build, folder, words) {
  const child = spawn(join(build, "traceseek"), ["serve", "-q", ...words], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  for await (const address of createInterface(child.stdout))
    return { address, stop: () => child.kill() && ended };
  throw new Error("serve printed no address");
}

/** Waits until the picture is up to date. */
export async function settled(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
  await page.waitForSelector('#timeline[aria-busy="false"]');
}

/** Collects what would show in the console. */
export function complaintsOf(page) {
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error)));
  return complaints;
}
