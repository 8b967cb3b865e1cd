// The bridge's command line, which its launcher calls:
//
//   node bridge.cjs PLAN ENTRY COMMAND... <PAYLOAD
//
// It exits with ANSWERED plus the code that the client is to see. Any other code is a fault of
// the bridge, which the launcher deals with.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { jobOf, runEntry } = require('./entry.cjs');
const { passOnSignals } = require('./script.cjs');

/** @import { Json, Plan } from './types' */

const ANSWERED = 70;

/**
 * Calls a read or a write again for as long as its descriptor is not ready.
 * The streams of process would do that too, but take milliseconds to load.
 * @param {() => number} transfer
 */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readInput() {
  const chunks = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const size = whenReady(() => fs.readSync(0, chunk));
    if (size === 0) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, size));
  }
}

/**
 * @param {number} descriptor
 * @param {string} text
 */
function writeLine(descriptor, text) {
  const bytes = Buffer.from(`${text}\n`);
  let done = 0;
  while (done < bytes.length) done += whenReady(() => fs.writeSync(descriptor, bytes, done));
}

/**
 * Replaces each half of a surrogate pair that stands alone, for which a client may drop the whole answer.
 * @param {string} _key
 * @param {Json} value
 */
function wellFormed(_key, value) {
  return typeof value === 'string' ? Buffer.from(value).toString() : value;
}

async function main() {
  const [planFile, number, ...commands] = process.argv.slice(2);
  /** @type {Plan} */
  const plan = JSON.parse(fs.readFileSync(planFile, 'utf8'));
  const input = readInput();

  passOnSignals();
  const root = path.resolve(planFile, '../../..');
  const reply = await runEntry(jobOf(plan, Number(number), root, input), commands);
  if (reply.stderr) writeLine(2, reply.stderr);
  writeLine(1, JSON.stringify(reply.answer, wellFormed));
  process.exit(ANSWERED + reply.code);
}

main().catch((error) => {
  writeLine(2, `plugfest's hook bridge failed: ${error?.stack ?? error}`);
  process.exit(1);
});
