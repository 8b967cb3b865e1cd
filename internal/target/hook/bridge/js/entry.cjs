// Does the work of one entry of the target's hooks file: from its payload to the reply.
'use strict';

const { asText, isObject, parse, readFacts } = require('./fields.cjs');
const { runHandler } = require('./handler.cjs');
const { adapt, formOf, replyOf } = require('./reply.cjs');
const { fromTarget } = require('./script.cjs');
const { requestOf } = require('./tools.cjs');
const { combine } = require('./verdict.cjs');

/** @import { Call, Job, JsonObject, Plan, Reply, Request, Verdict } from './types' */

const shell = () => require('./shell.cjs');
const state = () => require('./state.cjs');
const transcript = () => require('./transcript.cjs');

/** The events whose scripts read the conversation. */
const READS_TRANSCRIPT = ['Stop', 'SubagentStop', 'PreCompact', 'SessionEnd'];

/**
 * @param {Plan} plan
 * @param {number} number
 * @param {string} root
 * @param {string} input
 * @returns {Job}
 */
function jobOf(plan, number, root, input) {
  const parsed = parse(input.trim());
  const payload = isObject(parsed) ? parsed : {};
  const unreadable = isObject(parsed) ? undefined : input;
  const entry = plan.entries[number];
  const event = plan.targetEvents[entry.event];
  const facts = readFacts(payload, event.fields);
  const project = fromTarget(plan, 'project') ?? facts.project ?? facts.folder ?? process.cwd();
  facts.folder ||= project;
  facts.source ??= 'startup';
  facts.transcriptPath ??= '/dev/null';
  return { plan, number, entry, event, payload, unreadable, facts, root, project };
}

/**
 * Returns an id for a call that is the same before and after it, for a target that gives none.
 * @param {Job} job
 */
function callIDOf({ facts }) {
  let hash = 0;
  const text = JSON.stringify([facts.session, facts.toolName, facts.input]);
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) >>> 0;
  return `call_${hash.toString(36)}`;
}

/**
 * Adds to the job's facts how the call ended.
 * @param {Job} job
 * @param {Request} request
 */
async function readOutcome(job, request) {
  const { facts, event } = job;
  readFacts(job.payload, request.result, facts);
  if (request.tool?.neutral === 'Bash') {
    if (facts.exitCode === undefined && job.plan.target.transcript?.exit) facts.exitCode = await transcript().exitCodeOf(job);
    facts.output &&= asText(facts.output).trimEnd();
  }
  facts.exitCode = Number(facts.exitCode ?? 0);
  facts.error ||= undefined;
  const { exit1Succeeds } = job.plan.source;
  const isAnswer = facts.exitCode === 1 && exit1Succeeds && shell().endsInOneOf(asText(request.calls[0]?.arguments.command), exit1Succeeds);
  if (isAnswer) facts.outcome = 'succeeded';
  else if (facts.exitCode !== 0) facts.outcome = 'exited';
  else if (facts.error || !event.outcomes?.includes('succeeded')) facts.outcome = 'failed';
  else facts.outcome = 'succeeded';
  facts.output ??= facts.error;
}

/**
 * Reports whether a prompt is only the reason with which one of the plugin's hooks kept the model going.
 * @param {Job} job
 */
function isEcho(job) {
  const { plan, facts } = job;
  return plan.entries.some((entry, number) => {
    const reason = plan.targetEvents[entry.event].neutral === 'Stop' && state().read(job, `stop${number}`);
    return reason && facts.prompt?.includes(reason);
  });
}

/**
 * Reports whether a later hook needs to know that this one kept the model going.
 * @param {Job} job
 */
function remembersStop({ plan, event, facts }) {
  if (event.neutral !== 'Stop' || facts.agentID) return false;
  const isToldSo = event.fields.some((field) => field.fact === 'keptGoing');
  return !isToldSo || Object.values(plan.targetEvents).some((other) => other.echoes);
}

/**
 * Reports whether a script is told how often it has kept the model going, and not only that it has.
 * @param {Job} job
 */
function countsLoops({ plan, entry }) {
  return entry.handlers?.some(({ event }) => plan.sourceEvents[event].fields.some((field) => field.encoding === 'count'));
}

/**
 * Gives a verdict the target's input for the calls that scripts have changed.
 * @param {Job} job
 * @param {Verdict} verdict
 * @param {Request} request
 * @param {Map<Call, JsonObject>} changed
 * @returns {Verdict}
 */
function withNewInput(job, verdict, request, changed) {
  const rewrite = request.rewrite(changed);
  if (rewrite !== undefined) return { ...verdict, rewrite };
  const wanted = JSON.stringify([...changed.values()]);
  return combine([verdict, { refuse: `A hook of the plugin ${job.plan.plugin.name} allows only these changes: ${wanted}` }]);
}

/**
 * @param {Job} job
 * @param {string[]} commands one for each of the entry's handlers
 * @returns {Promise<Reply>}
 */
async function runEntry(job, commands) {
  const { plan, entry, event, facts } = job;
  if (entry.delivers) return replyOf(job, { context: state().take(job, 'context')?.trim() }, []);
  if (event.afterResults && !facts.prompt) return replyOf(job, {}, []);
  if (event.echoes && isEcho(job)) return replyOf(job, {}, []);

  const request = event.tools && requestOf(job, event.tools);
  if (request) facts.callID ??= callIDOf(job);
  if (request && event.outcomes) await readOutcome(job, request);
  if (READS_TRANSCRIPT.includes(event.neutral)) await transcript().translate(job);
  const stopNote = remembersStop(job) && `stop${job.number}`;
  const keptGoing = stopNote && state().take(job, stopNote) !== undefined;
  facts.keptGoing ??= keptGoing;
  const loopNote = countsLoops(job) && `loops${job.number}`;
  const loops = loopNote && state().take(job, loopNote);
  if (loops && facts.keptGoing) facts.loops = Number(loops);

  /** @type {Map<Call, JsonObject>} */
  const changed = new Map();
  /** @type {string[]} */
  const log = [];
  const tasks = (entry.handlers ?? []).map((handler, i) => ({ job, handler, command: commands[i], changed, log }));
  let verdict = combine(await Promise.all(tasks.map((task) => runHandler(task, request))));
  if (request && changed.size > 0) verdict = withNewInput(job, verdict, request, changed);
  verdict = adapt(job, verdict, request?.result ?? []);

  if (stopNote && verdict.refuse) state().append(job, stopNote, verdict.refuse);
  if (loopNote && verdict.refuse) state().append(job, loopNote, String((facts.loops ?? 0) + 1));
  // A target that takes no context before a call gets it after the call, from an entry of its own.
  const postpones = request && !event.outcomes && !formOf(event, 'context') && plan.entries.some((other) => other.delivers);
  if (postpones && verdict.context) state().append(job, 'context', `${verdict.context}\n\n`);

  const reply = replyOf(job, verdict, request?.result ?? []);
  return reply.code > 1 ? reply : { ...reply, stderr: [...log, reply.stderr].filter(Boolean).join('\n') };
}

module.exports = { jobOf, runEntry };
