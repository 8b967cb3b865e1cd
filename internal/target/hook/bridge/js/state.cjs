// Keeps the little that one hook must leave for another, in files that only the user can read.
// All of it refines what a script is told, so a folder that cannot be used is no error.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** @import { Job } from './types' */

/**
 * Calls a function with the path of one of the session's files.
 * @template T
 * @param {Job} job
 * @param {string} name
 * @param {(file: string) => T} use
 * @returns {T | undefined}
 */
function withFile(job, name, use) {
  const user = process.getuid?.();
  const folder = path.join(os.tmpdir(), `plugfest-hooks-${user ?? 'user'}`);
  const file = `${job.plan.plugin.name}.${job.facts.session}.${name}`.replace(/[^\w.-]/g, '_');
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const found = fs.lstatSync(folder);
    // Anyone can make a folder of that name first.
    if (!found.isDirectory() || (user !== undefined && found.uid !== user)) return undefined;
    return use(path.join(folder, file));
  } catch {
    return undefined;
  }
}

/**
 * @param {Job} job
 * @param {string} name
 * @param {string} text
 * @returns {string | undefined} the file's path
 */
function append(job, name, text) {
  return withFile(job, name, (file) => {
    fs.appendFileSync(file, text, { mode: 0o600 });
    return file;
  });
}

/**
 * @param {Job} job
 * @param {string} name
 */
function read(job, name) {
  return withFile(job, name, (file) => fs.readFileSync(file, 'utf8'));
}

/**
 * Reads a file and removes it. Of two hooks that try at once, one gets the text.
 * @param {Job} job
 * @param {string} name
 */
function take(job, name) {
  return withFile(job, name, (file) => {
    const taken = `${file}.${process.pid}`;
    fs.renameSync(file, taken);
    const text = fs.readFileSync(taken, 'utf8');
    fs.unlinkSync(taken);
    return text;
  });
}

/**
 * Writes a file that lasts as long as this process.
 * @param {Job} job
 * @param {string} name
 * @param {string} text
 */
function lend(job, name, text) {
  const file = append(job, `${process.pid}.${name}`, text);
  if (file) process.once('exit', () => fs.rmSync(file, { force: true }));
  return file;
}

module.exports = { append, lend, read, take };
