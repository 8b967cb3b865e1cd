#!/usr/bin/env node
// Runs the binary for this platform, and ends as it does.

import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

import { binaryPath } from './platform.mjs';

const exitFailure = 3; // plugfest's code for "could not do the job"
const windows = process.platform === 'win32';

/** @type {NodeJS.Signals[]} */
const signals = windows ? ['SIGINT', 'SIGBREAK'] : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`plugfest: ${message}`);
  process.exit(exitFailure);
}

const binary = binaryPath(fileURLToPath(new URL('.', import.meta.url)), process.platform, process.arch);
if (!existsSync(binary)) {
  fail(`this package has no binary for ${process.platform}-${process.arch}; build one from a clone with Go`);
}

// Listen first: a signal that came just after the spawn would leave the binary running alone.
for (const signal of signals) {
  process.on(signal, () => {
    // On Windows the console tells the binary itself, and kill would leave it no time to clean up.
    if (!windows) child.kill(signal);
  });
}

const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on('exit', (code, signal) => {
  if (signal === null) process.exit(code ?? exitFailure);
  // A shell stops its loop on Ctrl-C only if the program died of the signal. Node
  // keeps some other signals for itself, so those get the code that a shell would report.
  process.exitCode = 128 + constants.signals[signal];
  if (signals.includes(signal)) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
