// Files without a name, which serve as a script's standard streams. Unlike Node's pipes, they can be opened
// as /dev/stdin, need none of its slowly loading stream code, and stay usable for a script's children.
'use strict';

const fs = require('node:fs');

/**
 * Opens a file in the first folder that can be written to.
 * @param {string} lastResort
 * @param {string} [input] makes it a file for reading this text, not one for adding to
 * @returns {number} its descriptor
 */
function scratchFile(lastResort, input) {
  const { TMPDIR, TEMP, HOME } = process.env;
  let fault;
  for (const folder of [TMPDIR, TEMP, '/tmp', HOME, lastResort].filter(Boolean)) {
    const file = `${folder}/.plugfest-${process.pid}-${Math.random()}`;
    try {
      const descriptor = fs.openSync(file, input === undefined ? 'ax+' : 'wx+', 0o600);
      fs.unlinkSync(file);
      if (input !== undefined) fill(descriptor, Buffer.from(input));
      return descriptor;
    } catch (error) {
      fault = error;
    }
  }
  throw fault;
}

/**
 * Writes by position, which leaves the file's own at the start.
 * @param {number} descriptor
 * @param {Buffer} bytes
 */
function fill(descriptor, bytes) {
  let done = 0;
  while (done < bytes.length) done += fs.writeSync(descriptor, bytes, done, bytes.length - done, done);
}

/**
 * Returns the start of a file.
 * @param {number} descriptor
 * @param {number} limit in bytes
 */
function contentOf(descriptor, limit) {
  const chunks = [];
  for (let done = 0, size = 1; size > 0 && done < limit; done += size) {
    const chunk = Buffer.allocUnsafe(Math.max(done, 1 << 14));
    size = fs.readSync(descriptor, chunk, 0, chunk.length, done);
    chunks.push(chunk.subarray(0, size));
  }
  return Buffer.concat(chunks).toString();
}

module.exports = { contentOf, scratchFile };
