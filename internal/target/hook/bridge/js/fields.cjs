// Reads facts out of JSON and writes them into it, by a protocol's fields.
'use strict';

/** @import { Facts, Field, Json, JsonObject } from './types' */

/** The path of a value itself. */
const WHOLE = '.';

/**
 * @param {Json} value
 * @returns {value is JsonObject}
 */
function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * @param {string} text
 * @returns {Json} undefined if the text is not JSON
 */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * @param {Json} value
 * @returns {string}
 */
function asText(value) {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/**
 * Returns the value at a path. Null counts as absent, and a * joins the texts of a list's items.
 * @param {Json} value
 * @param {string} path
 * @returns {Json}
 */
function get(value, path) {
  if (path === WHOLE) return value;
  const [key, ...rest] = path.split('.');
  const below = rest.join('.') || WHOLE;
  if (Array.isArray(value) && key === '*') return value.map((item) => asText(get(item, below))).join('\n');
  if (Array.isArray(value)) return get(value[Number(key)], below) ?? undefined;
  return isObject(value) ? (get(value[key], below) ?? undefined) : undefined;
}

/**
 * Returns a copy of a value with another value at a path.
 * @param {Json} holder
 * @param {string} path
 * @param {Json} value
 * @returns {Json}
 */
function withValue(holder, path, value) {
  if (path === WHOLE) return value;
  const [key, ...rest] = path.split('.');
  const below = rest.join('.') || WHOLE;
  if (key === '*' || key === '0') return [withValue(get(holder, '0'), below, value)];
  return { ...(isObject(holder) ? holder : {}), [key]: withValue(get(holder, key), below, value) };
}

/**
 * @param {JsonObject} object
 * @param {string} path
 * @param {Json} value
 */
function set(object, path, value) {
  Object.assign(object, withValue(object, path, value));
}

/**
 * Reports whether an object has all the constants among some fields.
 * @param {Json} object
 * @param {Field[]} [fields]
 */
function hasConstants(object, fields = []) {
  return fields.every((field) => field.fact || get(object, field.path) === field.value);
}

/**
 * Adds to facts what an object tells. A fact that is already known stays.
 * @param {Json} object
 * @param {Field[]} fields
 * @param {Facts} [facts]
 * @returns {Facts}
 */
function readFacts(object, fields, facts = {}) {
  for (const field of fields) {
    const value = field.fact ? readField(object, field) : undefined;
    if (!field.fact || value === undefined) continue;
    const match = field.pattern && typeof value === 'string' ? new RegExp(field.pattern, 's').exec(value) : null;
    const found = match?.groups ?? { [field.fact]: value };
    for (const [fact, told] of Object.entries(found)) {
      if (get(facts, fact) === undefined) set(facts, fact, match ? (told ?? '') : told);
    }
  }
  return facts;
}

/**
 * @param {Json} object
 * @param {Field} field
 * @returns {Json}
 */
function readField(object, field) {
  if (field.encoding === 'jsonText') {
    const [key] = field.path.split('.');
    const held = get(object, key);
    return get({ [key]: typeof held === 'string' ? parse(held) : held }, field.path);
  }
  const value = get(object, field.path);
  if (value === undefined) return undefined;
  if (field.encoding === 'count') return Number(value) > 0;
  if (field.encoding === 'milliseconds') return typeof value === 'number' ? new Date(value).toJSON() : value;
  if (field.encoding === 'blocks' && Array.isArray(value)) {
    return value
      .map((block) => get(block, 'text'))
      .filter((text) => typeof text === 'string')
      .join('\n');
  }
  const word = Object.entries(field.words ?? {}).find(([own]) => own === value);
  return word ? word[1] : value;
}

/**
 * Returns the object that tells some facts.
 * @param {Field[]} fields
 * @param {Facts} facts
 * @returns {JsonObject}
 */
function writeFacts(fields, facts) {
  /** @type {JsonObject} */
  const object = {};
  /** @type {Set<string>} */
  const asJsonText = new Set();
  for (const field of fields) {
    const value = writeField(field, facts) ?? field.value;
    if (value === undefined) continue;
    set(object, field.path, value);
    if (field.encoding === 'jsonText') asJsonText.add(field.path.split('.')[0]);
  }
  for (const key of asJsonText) object[key] = JSON.stringify(object[key]);
  return object;
}

/**
 * @param {Field} field
 * @param {Facts} facts
 * @returns {Json}
 */
function writeField(field, facts) {
  const format = (facts.outcome === 'exited' && field.exited) || field.format;
  if (format) return fill(format, facts);
  // The first date costs a millisecond, so none is made unless it is asked for.
  if (field.fact === 'time') facts.time ??= new Date().toJSON();
  const value = field.fact ? get(facts, field.fact) : undefined;
  if (value === undefined) return undefined;
  if (field.encoding === 'count') return Number(facts.loops ?? value);
  if (field.encoding === 'milliseconds') return Date.parse(asText(value));
  if (field.encoding === 'blocks') return [{ type: 'text', text: asText(value) }];
  const word = Object.entries(field.words ?? {}).find(([, neutral]) => neutral === value);
  return word ? word[0] : value;
}

/**
 * Replaces each {name} in a format.
 * @param {string} format
 * @param {JsonObject} values
 */
function fill(format, values) {
  return format.replace(/\{(\w+)\}/g, (_, name) => asText(values[name]));
}

module.exports = { WHOLE, asText, fill, get, hasConstants, isObject, parse, readFacts, set, withValue, writeFacts };
