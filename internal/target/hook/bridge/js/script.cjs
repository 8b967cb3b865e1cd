// Runs a hook's command in the surroundings that its own client would give it.
'use strict';

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { contentOf, scratchFile } = require('./scratch.cjs');

/** @import { Ending, Event, Job, Plan, Setting } from './types' */

/** How much of a script's output is kept, and how often that and its time are checked, in milliseconds. */
const MAX_BYTES = 64 << 20;
const CHECK_INTERVAL = 100;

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
 * Starts a command in a process group of its own.
 * @param {Job} job
 * @param {Event} event the source's
 * @param {string} command
 * @param {string} input
 * @param {(number | 'ignore')[]} outputs
 */
function launch(job, event, command, input, outputs) {
  const stdin = scratchFile(job.root, input);
  const options = { ...surroundings(job, event), stdio: [stdin, ...outputs], detached: process.platform !== 'win32' };
  const child = spawn(job.plan.source.shell, ['-c', command], options);
  fs.closeSync(stdin);
  return child;
}

/**
 * Runs a command until it exits. Children that it leaves behind go on. It rejects only if the shell cannot be started.
 * @param {Job} job
 * @param {Event} event the source's
 * @param {string} command
 * @param {string} input
 * @param {number} milliseconds
 * @returns {Promise<Ending>}
 */
function run(job, event, command, input, milliseconds) {
  return new Promise((resolve, reject) => {
    const outputs = [scratchFile(job.root), scratchFile(job.root)];
    const child = launch(job, event, command, input, outputs);
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;
    running.add(pid);

    const deadline = process.uptime() + milliseconds / 1000;
    let timedOut = false;
    const watch = setInterval(() => {
      for (const output of outputs) {
        if (fs.fstatSync(output).size > MAX_BYTES) fs.ftruncateSync(output, MAX_BYTES);
      }
      timedOut = process.uptime() >= deadline;
      if (timedOut) kill(pid);
    }, CHECK_INTERVAL);

    child.on('exit', (code) => {
      running.delete(pid);
      clearInterval(watch);
      const [stdout, stderr] = outputs.map((output) => contentOf(output, MAX_BYTES));
      for (const output of outputs) fs.closeSync(output);
      // A shell reports a script that a signal ended with a code above 128.
      resolve({ code: code ?? 128, stdout, stderr, timedOut: timedOut && code === null });
    });
  });
}

/**
 * Starts a command that nothing waits for.
 * @param {Job} job
 * @param {Event} event the source's
 * @param {string} command
 * @param {string} input
 */
function start(job, event, command, input) {
  launch(job, event, command, input, ['ignore', 'ignore']).unref();
}

module.exports = { fromTarget, passOnSignals, run, start };
