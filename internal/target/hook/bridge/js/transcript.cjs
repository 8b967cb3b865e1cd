// Reads the target's record of a session, and writes one that the source's scripts can parse.
'use strict';

const fs = require('node:fs');
const { asText, get, hasConstants, parse, readFacts, writeFacts } = require('./fields.cjs');
const state = require('./state.cjs');

/** @import { Job, Json, Transcript } from './types' */
/** @typedef {{ kind: 'prompt' | 'reply', message: string }} Turn */

/** How much of a record's end is read. */
const MAX_BYTES = 32 << 20;
/** How long to wait for a client that is still writing, and how often to look, in milliseconds. */
const PATIENCE = 1000;
const INTERVAL = 15;

/**
 * @param {string | undefined} file
 * @returns {string[]} no lines if it cannot be read
 */
function linesOf(file) {
  try {
    const descriptor = fs.openSync(file ?? '', 'r');
    const { size } = fs.fstatSync(descriptor);
    const end = Buffer.alloc(Math.min(size, MAX_BYTES));
    fs.readSync(descriptor, end, 0, end.length, size - end.length);
    fs.closeSync(descriptor);
    return end.toString().split('\n').filter(Boolean);
  } catch {
    return [];
  }
}

/**
 * Reads a record until it is complete, or patience runs out.
 * @param {string | undefined} file
 * @param {(lines: string[]) => boolean} complete
 */
async function awaitLines(file, complete) {
  const deadline = Date.now() + PATIENCE;
  let lines = linesOf(file);
  while (lines.length > 0 && !complete(lines) && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, INTERVAL));
    lines = linesOf(file);
  }
  return lines;
}

/**
 * Returns the exit code that the record has for the payload's call.
 * @param {Job} job
 * @returns {Promise<Json>}
 */
async function exitCodeOf({ facts, plan }) {
  const fields = plan.target.transcript?.exit;
  const { callID } = facts;
  if (!fields || !callID) return undefined;
  /** @param {string[]} lines */
  const find = (lines) =>
    lines
      .filter((line) => line.includes(callID))
      .map(parse)
      .filter((line) => hasConstants(line, fields))
      .map((line) => readFacts(line, fields))
      .find((told) => told.callID === callID)?.exitCode;
  return find(await awaitLines(facts.transcriptPath, (lines) => find(lines) !== undefined));
}

/**
 * @param {Job} job
 * @param {Transcript} shape
 * @param {string | undefined} file
 * @returns {Promise<Turn[]>}
 */
async function turnsOf(job, shape, file) {
  const { clock } = shape;
  const began = Date.parse(job.facts.time ?? '');
  const lines = await awaitLines(file, (written) => {
    if (!clock || Number.isNaN(began)) return true;
    return Date.parse(asText(get(parse(written[written.length - 1]), clock))) >= began;
  });
  /** @type {Turn[]} */
  const turns = [];
  for (const line of lines.map(parse)) {
    const kind = hasConstants(line, shape.prompt) ? 'prompt' : 'reply';
    const message = hasConstants(line, shape[kind]) ? asText(readFacts(line, shape[kind]).message) : '';
    const last = turns.at(-1);
    // A client may write a message again when it adds to its line.
    if (message !== '' && (last?.kind !== kind || last.message !== message)) turns.push({ kind, message });
  }
  return turns;
}

/**
 * Gives the job's facts the last reply, and records in the source's shape.
 * @param {Job} job
 */
async function translate(job) {
  const { facts, plan } = job;
  const from = plan.target.transcript;
  const to = plan.source.transcript;
  const key = facts.agentRecord ? 'agentRecord' : 'transcriptPath';
  const turns = from ? await turnsOf(job, from, facts[key]) : [];

  const last = turns.at(-1);
  if (facts.lastReply && (last?.kind !== 'reply' || last.message !== facts.lastReply)) {
    turns.push({ kind: 'reply', message: facts.lastReply });
  }
  facts.lastReply ??= turns.filter((turn) => turn.kind === 'reply').at(-1)?.message;
  if (!to) return;

  const lines = turns.map(({ kind, message }) => `${JSON.stringify(writeFacts(to[kind], { message }))}\n`);
  const file = state.lend(job, 'jsonl', lines.join(''));
  facts.transcriptPath = file ?? facts.transcriptPath;
  facts.agentRecord = file ?? facts.agentRecord;
}

module.exports = { exitCodeOf, translate };
