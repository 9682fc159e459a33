// Servers on traces of one's own, and headless browsers on their pages.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const pathOf = (...names) =>
  String(execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join("||")])).trim();

/** The shell has no windows or tabs of its own, which take more CPU than the page does. */
export function launchChromium() {
  return chromium.launch({
    executablePath: pathOf("chromium-headless-shell", "chromium", "chromium-browser"),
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

/** Playwright drives only its own build of Firefox, so this one is Puppeteer's. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({
    browser: "firefox",
    executablePath: pathOf("firefox-esr", "firefox"),
    // It may look up no name, so it reaches nothing but the address that it is given.
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  });
}

export async function startServer(build, folder, words) {
  const child = spawn(join(build, "traceseek"), ["serve", "-q", ...words], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  for await (const address of createInterface(child.stdout))
    return { address, stop: () => (child.kill(), ended) };
  throw new Error("serve printed no address");
}

/** Waits until the page listens, and its picture is up to date. */
export const settled = (page) =>
  page.evaluate(async () => {
    do await new Promise((resolve) => requestAnimationFrame(resolve));
    while (document.querySelector('body[aria-busy], #timeline[aria-busy="true"]'));
  });
