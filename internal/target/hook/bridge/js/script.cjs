// Runs a hook's command in the surroundings that its own client would give it.
'use strict';

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/** @import { Ending, Event, Job, Plan, Setting } from './types' */
/** @import { Readable } from 'node:stream' */

/** How much of each stream is kept. The rest is read and dropped, so that the script can finish. */
const MAX_BYTES = 64 << 20;
/** How long a script's children may hold its output open after it has ended, in milliseconds. */
const LINGER = 250;

/**
 * The running scripts. Each leads a process group, so that a timeout ends its children too.
 * @type {Set<number>}
 */
const running = new Set();

/** @param {number} pid */
function kill(pid) {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

/** Makes a signal to the bridge end the scripts too, since they are outside its process group. */
function passOnSignals() {
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.once(signal, () => {
      running.forEach(kill);
      process.exit(1);
    });
  }
}

/**
 * Returns the value that the target gives a setting.
 * @param {Plan} plan
 * @param {Setting} setting
 */
function fromTarget(plan, setting) {
  const variables = (plan.target.variables ?? []).filter((variable) => variable.holds === setting && !variable.placeholder);
  return variables.map((variable) => process.env[variable.name]).find(Boolean);
}

/**
 * Makes the folder that stands in for a data folder, if the plugin needs one.
 * @param {Plan} plan
 */
function standInData({ plugin }) {
  if (!plugin.data) return undefined;
  const folder = path.join(process.env.HOME ?? require('node:os').homedir(), plugin.data);
  try {
    fs.mkdirSync(folder, { recursive: true });
  } catch {
    // The script may not need it this time, and reports the fault itself if it does.
  }
  return folder;
}

/**
 * @param {Job} job
 * @param {Event} event the source's
 */
function surroundings(job, event) {
  /** @type {Partial<Record<Setting, string>>} */
  const settings = {
    root: job.root,
    project: job.project,
    session: job.facts.session,
    data: fromTarget(job.plan, 'data') ?? standInData(job.plan),
    // The exports reach no shell, but a script that writes them must not fail for that.
    envFile: event.neutral === 'SessionStart' ? (fromTarget(job.plan, 'envFile') ?? '/dev/null') : undefined,
  };
  /** @type {NodeJS.ProcessEnv} */
  const env = { ...process.env, PLUGFEST_PROJECT: job.project };
  for (const { name, holds, placeholder } of job.plan.source.variables ?? []) {
    if (!placeholder && settings[holds]) env[name] = settings[holds];
  }
  const folders = event.inPlugin ? [job.root] : [job.project, job.facts.folder];
  const cwd = folders.find((folder) => folder && fs.existsSync(folder));
  if (cwd) env.PWD = cwd;
  return { cwd, env };
}

/**
 * @param {Readable} stream
 * @returns {() => string} what has come so far
 */
function collect(stream) {
  /** @type {Buffer[]} */
  const chunks = [];
  let size = 0;
  stream.on('data', (chunk) => {
    if (size < MAX_BYTES) chunks.push(chunk);
    size += chunk.length;
  });
  return () => Buffer.concat(chunks).toString();
}

/**
 * Runs a command to its end. It rejects only if the shell cannot be started.
 * @param {Job} job
 * @param {Event} event the source's
 * @param {string} command
 * @param {string} input
 * @param {number} milliseconds
 * @returns {Promise<Ending>}
 */
function run(job, event, command, input, milliseconds) {
  return new Promise((resolve, reject) => {
    const options = { ...surroundings(job, event), detached: process.platform !== 'win32' };
    const child = spawn(job.plan.source.shell, ['-c', command], options);
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;
    running.add(pid);

    // A script need not read its input.
    child.stdin.on('error', () => {}).end(input);
    const stdout = collect(child.stdout);
    const stderr = collect(child.stderr);
    let timedOut = false;
    let timer = setTimeout(() => {
      timedOut = true;
      kill(pid);
    }, milliseconds);

    const finish = () => {
      clearTimeout(timer);
      // A shell reports a script that a signal ended with a code above 128.
      resolve({ code: child.exitCode ?? 128, stdout: stdout(), stderr: stderr(), timedOut });
    };
    child.on('close', finish);
    child.on('exit', () => {
      running.delete(pid);
      clearTimeout(timer);
      // What is already in the pipes is read before an immediate runs.
      timer = setTimeout(() => setImmediate(finish), LINGER);
    });
  });
}

/**
 * Starts a command that nothing waits for. Its input is in a file, since a pipe would close with the bridge.
 * @param {Job} job
 * @param {Event} event the source's
 * @param {string} command
 * @param {string} file
 */
function start(job, event, command, file) {
  const input = fs.openSync(file, 'r');
  const options = { ...surroundings(job, event), detached: true };
  spawn(job.plan.source.shell, ['-c', command], { ...options, stdio: [input, 'ignore', 'ignore'] }).unref();
  fs.closeSync(input);
}

module.exports = { fromTarget, passOnSignals, run, start };
