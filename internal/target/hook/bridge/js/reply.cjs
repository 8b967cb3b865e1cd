// Puts a verdict into the one form that the target obeys.
'use strict';

const { get, isObject, set, writeFacts } = require('./fields.cjs');
const { combine, effectOfExit } = require('./verdict.cjs');

/** @import { Effect, Event, Field, Job, Json, JsonObject, Reply, Verdict } from './types' */

const state = () => require('./state.cjs');

/** The most characters of a reason, and of context where the source sets no limit. More could fill the model's context window. */
const MAX_TEXT = 50_000;

/**
 * @param {Event} event
 * @param {Effect} effect
 */
function formOf(event, effect) {
  return event.forms?.find((form) => form.effect === effect && !form.unfit);
}

/**
 * Cuts a text that floods, and says where all of it is.
 * @param {Job} job
 * @param {string} text
 * @param {number} [limit]
 */
function shorten(job, text, limit = MAX_TEXT) {
  if (text.length <= limit) return text;
  const file = state().append(job, `${process.pid}.${text.length}.txt`, text);
  return `${text.slice(0, limit)}\n\n[The hook's output is cut here.${file ? ` All of it is in ${file}` : ''}]`;
}

/**
 * Replaces each effect that the target lacks by the nearest that permits no more.
 * @param {Job} job
 * @param {Verdict} asked
 * @param {Field[]} result where the target has the tool's result
 * @returns {Verdict}
 */
function adapt(job, asked, result) {
  const { event, plan } = job;
  const hook = `A hook of the plugin ${plan.plugin.name}`;
  let verdict = { ...asked };
  /** @type {(from: Effect, to: Effect, text: string | undefined) => void} */
  const move = (from, to, text) => {
    verdict = combine([{ ...verdict, [from]: undefined }, { [to]: text }]);
  };
  /** @param {Effect} effect */
  const lacks = (effect) => verdict[effect] !== undefined && !formOf(event, effect);

  // Where a refusal would keep the model going, ending the turn overrules it.
  if (verdict.endTurn !== undefined && !job.entry.guards) verdict.refuse = undefined;
  if (lacks('endTurn') && event.tools) move('endTurn', 'context', `${hook} asks you to stop now. ${verdict.endTurn}`.trim());
  if (lacks('ask')) move('ask', 'refuse', verdict.ask || `${hook} wants the user to confirm this first.`);
  if (lacks('rewrite')) move('rewrite', 'refuse', `${hook} allows this call only with this input: ${JSON.stringify(verdict.rewrite)}`);
  const hasNoText = formOf(event, 'replace')?.shapedLike && !result.some((field) => field.fact === 'output');
  if (lacks('replace') || (verdict.replace !== undefined && hasNoText)) move('replace', 'context', verdict.replace);

  if (verdict.refuse !== undefined) {
    verdict = { ...verdict, ask: undefined, approve: undefined, rewrite: undefined };
    verdict.refuse ||= `${hook} refused this.`;
    if (lacks('context') && event.tools) move('context', 'refuse', verdict.context);
  }
  if (verdict.ask !== undefined) verdict.approve = undefined;
  if (verdict.context === '') verdict.context = `${hook} reported a problem, and gave no reason.`;
  if (verdict.context && event.deafAfterFailure && job.facts.outcome === 'failed') {
    // The only way to the model is in place of the result, so that has to be repeated.
    verdict.replace ??= job.facts.error;
    move('context', 'replace', verdict.context);
  }
  if (verdict.replace === '') verdict.replace = `${hook} withheld the result.`;
  return verdict;
}

/**
 * Returns one key of an object, laid over that key of another. A client ignores a new result that lacks a part of the old.
 * @param {JsonObject} old
 * @param {JsonObject} changed
 * @param {string} key
 * @returns {Json}
 */
function overlay(old, changed, key) {
  const [below, above] = [old[key], changed[key]];
  if (!isObject(below) || !isObject(above)) return above;
  const members = Object.keys(above).map((inner) => [inner, overlay(below, above, inner)]);
  return { ...below, ...Object.fromEntries(members) };
}

/**
 * @param {Job} job
 * @param {Verdict} verdict whose effects the target has, or can do without
 * @param {Field[]} result where the target has the tool's result
 * @returns {Reply}
 */
function replyOf(job, verdict, result) {
  const { event, plan } = job;
  /** @type {JsonObject} */
  const answer = writeFacts(event.quiet ?? [], {});
  let saidSomething = false;
  for (const form of event.forms ?? []) {
    let value = verdict[form.effect];
    if (value === undefined || form !== formOf(event, form.effect)) continue;
    if (form.effect !== 'rewrite' && typeof value === 'string') value = shorten(job, value);
    if (form.shapedLike) value = overlay(job.payload, writeFacts(result, { ...job.facts, output: verdict.replace }), form.shapedLike);
    for (const constant of form.when ?? []) set(answer, constant.path, constant.value);
    if (form.text && value !== '') set(answer, form.text, value);
    saidSomething = true;
  }
  const { eventKey } = plan.target;
  if (eventKey && get(answer, eventKey.split('.')[0])) set(answer, eventKey, event.name);

  // An exit code other than 0 makes some clients ignore the answer, so it is used only when there is none.
  const notifying = event.exits?.find((exit) => exit.effect === 'notify');
  if (!saidSomething && verdict.notify && notifying) return { answer, code: notifying.from, stderr: shorten(job, verdict.notify) };
  const canFail = !saidSomething && verdict.trouble !== undefined && effectOfExit(event, 1, 'failed') === undefined;
  return { answer, code: canFail ? 1 : 0, stderr: verdict.trouble ?? '' };
}

module.exports = { adapt, formOf, replyOf, shorten };
