// Tells what a script asked for, by the rules of the client that it was written for.
'use strict';

const { asText, get, hasConstants, isObject, parse, readFacts } = require('./fields.cjs');

/** @import { Effect, Ending, Event, Field, Form, Handler, Json, JsonObject, Plan, Verdict } from './types' */

/** The effects that have a text, which is all but a rewrite. */
const TEXTS = /** @type {const} */ (['refuse', 'ask', 'approve', 'context', 'replace', 'endTurn', 'notify', 'trouble']);

/**
 * What is needed to understand an answer about one call.
 * @typedef {{ result: Field[] }} Asked
 */

/**
 * Returns one verdict for several. Their texts add up, and the last new input wins.
 * @param {Verdict[]} verdicts
 * @returns {Verdict}
 */
function combine(verdicts) {
  /** @type {Verdict} */
  const all = {};
  for (const effect of TEXTS) {
    const texts = verdicts.map((verdict) => verdict[effect]).filter((text) => text !== undefined);
    if (texts.length > 0) all[effect] = [...new Set(texts)].filter(Boolean).join('\n\n');
  }
  for (const verdict of verdicts) all.rewrite = verdict.rewrite ?? all.rewrite;
  return all;
}

/**
 * @param {JsonObject} answer
 * @param {Form} form
 * @param {Asked} asked
 * @returns {Verdict}
 */
function readForm(answer, form, asked) {
  const value = form.text ? get(answer, form.text) : undefined;
  const silent = value === undefined || value === '';
  if (!hasConstants(answer, form.when) || (silent && (form.needsText || !form.when))) return {};
  if (form.effect === 'rewrite') return { rewrite: value };
  const shaped = form.shapedLike ? readFacts({ [form.shapedLike]: value }, asked.result).output : undefined;
  return { [form.effect]: asText(shaped ?? value) };
}

/**
 * Reads a JSON answer. Another client's form counts for an effect that no form of the script's own asks for.
 * @param {JsonObject} answer
 * @param {Form[]} own
 * @param {Form[]} dialects
 * @param {Asked} asked
 */
function readAnswer(answer, own, dialects, asked) {
  const verdict = combine(own.map((form) => readForm(answer, form, asked)));
  for (const form of dialects) {
    const unanswered = verdict[form.effect] === undefined || verdict[form.effect] === '';
    if (unanswered) Object.assign(verdict, readForm(answer, form, asked));
  }
  return verdict;
}

/**
 * @param {string} text
 * @param {Field[] | undefined} progress the constants of a line that only shows progress
 */
function withoutProgress(text, progress) {
  if (!progress) return text;
  /** @param {string} line */
  const isProgress = (line) => line.trimStart().startsWith('{') && hasConstants(parse(line), progress);
  return text
    .split('\n')
    .filter((line) => !isProgress(line))
    .join('\n');
}

/**
 * Reports whether a text is lines of JSON of which none is meant as an answer. Such data counts as plain text.
 * @param {string} text
 * @param {Event} event
 */
function isRecords(text, event) {
  const records = text.split(/\s*\n\s*/).map(parse);
  const paths = (event.forms ?? []).flatMap((form) => [form.text, ...(form.when ?? []).map((constant) => constant.path)]);
  return records.every((record) => record !== undefined && !paths.some((path) => path && get(record, path) !== undefined));
}

/**
 * @param {Plan} plan
 * @param {Handler} handler
 * @param {Ending} ending
 * @param {Asked} asked
 * @returns {Verdict}
 */
function verdictOf(plan, handler, ending, asked) {
  /** @param {string} why */
  const failure = (why) => ({ [handler.failClosed ? 'refuse' : 'trouble']: `A hook of the plugin ${plan.plugin.name} ${why}.` });
  if (ending.timedOut) return failure(`did not finish in ${handler.seconds} s`);

  const event = plan.sourceEvents[handler.event];
  const { reading } = plan.source;
  const errors = ending.stderr.trim();
  const output = withoutProgress(ending.stdout, plan.source.progress).trim() || (reading === 'instead' ? errors : '');
  const looksLikeJson = output.startsWith('{') && output.endsWith('}');
  const answer = looksLikeJson ? parse(output) : undefined;
  const answered = isObject(answer) && (ending.code === 0 || reading !== 'onSuccess');
  const verdict = answered ? readAnswer(answer, event.forms ?? [], plan.dialects[handler.event] ?? [], asked) : {};

  if (answered && (ending.code === 0 || reading === 'instead')) return verdict;
  if (ending.code === 0) {
    if (output === '') return {};
    if (looksLikeJson && event.plain !== 'refuse' && !isRecords(output, event)) return failure('printed JSON that is not valid');
    if (event.plain) return { [event.plain]: output };
    return handler.failClosed ? failure('printed no JSON') : {};
  }
  const text = reading === 'instead' ? output : errors;
  const effect = effectOfExit(event, ending.code, text);
  if (effect === undefined) return combine([verdict, failure(`exited with code ${ending.code}`)]);
  if (effect === 'refuse' && verdict.refuse) return verdict;
  // An answer that does not count by itself can still give the reason for the exit code.
  const stated = effect === 'refuse' && isObject(answer) ? readAnswer(answer, event.forms ?? [], [], asked).refuse : undefined;
  return combine([verdict, { [effect]: stated || text }]);
}

/**
 * @param {Event} event
 * @param {number} code
 * @param {string} text
 * @returns {Effect | undefined}
 */
function effectOfExit(event, code, text) {
  const exit = event.exits?.find(({ from, to }) => from <= code && code <= to);
  return exit && (text !== '' || !exit.needsText) ? exit.effect : undefined;
}

module.exports = { combine, effectOfExit, verdictOf };
