import { chromium } from "@playwright/test";
import config from "../playwright.config";
import type { Visit } from "./pages";

const STEPS = 240;
const PIXELS = 60;

/** It is sent to the page as text, because tsx adds helpers to a function that the browser lacks. */
const SCROLL = `(async () => {
  const room = (element) => element.scrollHeight - element.clientHeight;
  const scrolls = (element) => /auto|scroll/.test(getComputedStyle(element).overflowY);
  const [longest] = [document.scrollingElement, ...[...document.querySelectorAll("main div")].filter(scrolls)]
    .sort((a, b) => room(b) - room(a));
  if (room(longest) < innerHeight) throw new Error(location.href + " has no long list to scroll.");
  if (longest !== document.scrollingElement) longest.scrollIntoView();
  const frames = [];
  let step = ${PIXELS};
  let last = await new Promise(requestAnimationFrame);
  while (frames.length < ${STEPS}) {
    if (step > 0 ? longest.scrollTop >= room(longest) - 1 : longest.scrollTop <= 0) step = -step;
    longest.scrollTop += step;
    const time = await new Promise(requestAnimationFrame);
    frames.push(time - last);
    last = time;
  }
  return { frames, pixels: room(longest) };
})()`;

export const SCROLLING_METHOD = `Chromium at 1280 by 720, with no graphics card, scrolls the page's longest list by ${PIXELS} pixels in each of ${STEPS} frames.`;

/** The milliseconds between frames, and how far the page's longest list can be scrolled. */
export async function timeScrolling({ url, cookie, shows }: Visit): Promise<{ frames: number[]; pixels: number }> {
  const browser = await chromium.launch({ executablePath: config.use?.launchOptions?.executablePath });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const [, name = "", value = ""] = /^(.*?)=(.*)$/.exec(cookie) ?? [];
    await page.context().addCookies([{ name, value, url: new URL(url).origin }]);
    await page.goto(url);
    await page.getByText(shows).filter({ visible: true }).first().waitFor();
    // Until the scripts have drawn the rest.
    await page.waitForTimeout(5000);
    return await page.evaluate(SCROLL);
  } finally {
    await browser.close();
  }
}
