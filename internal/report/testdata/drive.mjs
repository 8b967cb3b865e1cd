// Drives a report in headless Chromium: node drive.mjs TOOLS CHROMIUM PAGE walk|time|picture
// TOOLS is the folder in which playwright-core is installed.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** @typedef {import('playwright-core').Page} Page */

const [tools, executablePath, file, job] = process.argv.slice(2);
/** @type {typeof import('playwright-core')} */
const { chromium } = createRequire(join(tools, 'index.js'))('playwright-core');
const address = pathToFileURL(file).href;

/** Uses the page of the plugins in walk.txtar as a reader would. @param {Page} page */
async function walk(page) {
  const rows = page.locator('#grid .part th a');
  const view = page.locator('#component');
  assert.equal(await rows.count(), 0);

  await page.getByRole('button', { name: 'beta' }).press('Enter');
  assert.deepEqual(await rows.allTextContents(), ['markup', 'api']);
  await page.getByLabel('Search').fill('REVIEW');
  assert.deepEqual(await rows.allTextContents(), ['reviewer']);
  await page.getByLabel('Search').fill('');
  await page.getByLabel('Show').selectOption('degraded');
  await page.locator('select[name=client]').selectOption('codex');
  assert.deepEqual(await rows.allTextContents(), ['reviewer']);
  assert.deepEqual(await page.locator('#grid thead th:visible').allTextContents(), ['Plugin', 'Codex']);

  await rows.first().press('Enter');
  await view.getByRole('heading', { name: 'reviewer' }).waitFor();
  assert.match(await view.locator('.facts').innerText(), /As the skill reviewer:[\s\S]*Reviews a change[\s\S]*Listing budget/);
  const limit = view.locator('.pair', { has: page.locator('.removed', { hasText: 'tools: Read' }) });
  assert.match(await limit.locator('+ .finding').innerText(), /restriction-lost/);

  // The way back keeps the filter, and so does its address.
  await view.getByRole('link', { name: 'All plugins' }).click();
  await rows.first().waitFor();
  await page.reload();
  await rows.first().waitFor();
  assert.deepEqual(await rows.allTextContents(), ['reviewer']);

  const problem = page.locator('details', { hasText: 'restriction-lost' });
  await problem.locator('summary').click();
  await problem.getByRole('link').first().click();
  await view.getByRole('heading', { name: 'reviewer' }).waitFor();

  await page.goto(`${address}#component=beta/skill/markup&client=claude`);
  await view.getByRole('heading', { name: 'markup' }).waitFor();
  assert.match(await view.innerText(), /<\/script><img src=x onerror=alert\(1\)>/);
  assert.equal(await page.locator('img').count(), 0);

  await page.setViewportSize({ width: 360, height: 700 });
  for (const fragment of ['#component=alpha/agent/reviewer&client=codex', '#problems']) {
    await page.goto(address + fragment);
    await page.locator(fragment === '#problems' ? '#overview' : '#component').waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, `${fragment} is wider than a phone`);
  }
}

/** Prints the milliseconds of CPU time that each of some searches takes in the page's thread, up to the next frame. @param {Page} page */
async function time(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const spent = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN);
  };
  // The browser lays out only the rows near the screen, so the grid must fill it, as it does for a reader who types.
  await page.locator('#plugins').evaluate((section) => section.scrollIntoView());
  const search = await page.getByLabel('Search').elementHandle();
  const queries = ['s', 'skill-3', 'plugin-4', 'plugin-42', 'nothing', ''];
  const times = [];
  for (const query of [...queries, ...queries, ...queries]) {
    const start = await spent();
    await search?.evaluate((/** @type {HTMLInputElement} */ input, value) => {
      input.value = value;
      input.dispatchEvent(new Event('input', { bubbles: true }));
      return new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    }, query);
    times.push((await spent()) - start);
  }
  console.log(JSON.stringify(times));
}

/** Checks that every target fits on a laptop's screen, and prints the whole page as a PNG. @param {Page} page */
async function picture(page) {
  await page.setViewportSize({ width: 1280, height: 720 });
  const hidden = await page.getByLabel('Plugins by client').evaluate((panel) => panel.scrollWidth - panel.clientWidth);
  assert.equal(hidden, 0, 'the grid is wider than its panel');
  process.stdout.write(await page.screenshot({ fullPage: true }));
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
const jobs = { walk, time, picture };

const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const complaints = [];
  page.on('console', (message) => complaints.push(`console: ${message.text()}`));
  page.on('pageerror', (error) => complaints.push(`error: ${error.message}`));
  page.on('request', (request) => request.url().startsWith(address) || complaints.push(`request: ${request.url()}`));
  await page.goto(address);
  await page.getByLabel('Search').waitFor();
  await jobs[job](page);
  assert.deepEqual(complaints, []);
} finally {
  await browser.close();
}
