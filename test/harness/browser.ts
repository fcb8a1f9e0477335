import { chromium } from 'playwright-core';
import { locateChromium } from '../../scripts/test-programs.js';

export const ADMIN = { name: 'Site admin', password: 'a long test password' };

/** A page, and every script error and outside request that it has made. */
export async function openBrowser() {
  const browser = await chromium.launch({ executablePath: locateChromium() });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => {
    if (!request.url().startsWith('http://127.0.0.1:')) {
      faults.push(`asked for ${request.url()}`);
    }
  });
  return { page, faults, close: () => browser.close() };
}

export async function submit(page, fields) {
  for (const [label, value] of Object.entries(fields)) {
    await page.getByLabel(label, { exact: true }).fill(value);
  }
  await page.keyboard.press('Enter');
}

export async function createAdmin(page, link) {
  await page.goto(link);
  await submit(page, { Name: ADMIN.name, Password: ADMIN.password });
  await page.getByRole('link', { name: 'Live' }).waitFor();
}

/** Plays a video element, seeks near its end, and returns what the browser then knows. */
export const playAndSeek = (video) =>
  video.evaluate(async (element) => {
    await element.play();
    element.pause();
    element.currentTime = element.duration - 0.5;
    await new Promise((resolve) => element.addEventListener('seeked', resolve));
    return { seconds: element.duration, at: element.currentTime, width: element.videoWidth };
  });
