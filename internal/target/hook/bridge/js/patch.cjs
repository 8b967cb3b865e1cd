// Turns a patch into one Write or Edit call for each file, and such calls back into a patch.
'use strict';

const path = require('node:path');
const { asText } = require('./fields.cjs');

/** @import { Call, JsonObject, Section } from './types' */

/**
 * A run of lines in a section, from the first that changes to the last.
 * @typedef {{ start: number, end: number, before: string[], after: string[] }} Change
 */

/**
 * @param {string} patch
 * @returns {Section[]}
 */
function sectionsOf(patch) {
  /** @type {Section[]} */
  const sections = [];
  for (const line of patch.split(/\r?\n/)) {
    const section = sections.at(-1);
    // Clients accept an indented header, except where a leading space marks a line that stays.
    const bare = section?.action === 'Update' ? line.trimEnd() : line.trim();
    const header = /^\*\*\* (Add|Update|Delete) File: *(.*)$/s.exec(bare);
    const move = /^\*\*\* Move to: *(.*)$/s.exec(bare);
    if (header) sections.push({ action: /** @type {Section['action']} */ (header[1]), path: header[2], lines: [] });
    else if (section && move) section.moveTo = move[1];
    else if (section && bare !== '*** End Patch') section.lines.push(line);
  }
  while (sections.at(-1)?.lines.at(-1) === '') sections.at(-1)?.lines.pop();
  return sections;
}

/**
 * @param {Section[]} sections
 * @returns {string}
 */
function patchOf(sections) {
  const lines = sections.flatMap((section) => [
    `*** ${section.action} File: ${section.path}`,
    ...(section.moveTo ? [`*** Move to: ${section.moveTo}`] : []),
    ...section.lines,
  ]);
  return `*** Begin Patch\n${lines.join('\n')}\n*** End Patch\n`;
}

/**
 * Returns one change for each hunk of an update.
 * @param {Section} section
 * @returns {Change[]}
 */
function changesOf({ lines }) {
  /** @type {{ start: number, end: number }[]} */
  const runs = [];
  let open = false;
  lines.forEach((line, i) => {
    if (line.startsWith('@@')) open = false;
    if (!line.startsWith('+') && !line.startsWith('-')) return;
    if (!open) runs.push({ start: i, end: i });
    runs[runs.length - 1].end = i + 1;
    open = true;
  });
  return runs.map(({ start, end }) => {
    // An edit needs some old text, so lines that are only added take in the one above them.
    const onlyAdds = lines.slice(start, end).every((line) => line.startsWith('+'));
    const first = onlyAdds && lines[start - 1]?.startsWith(' ') ? start - 1 : start;
    /** @param {string} mark */
    const without = (mark) =>
      lines
        .slice(first, end)
        .filter((line) => !line.startsWith(mark))
        .map((line) => line.slice(1));
    return { start: first, end, before: without('+'), after: without('-') };
  });
}

/**
 * Returns the calls that a patch stands for. Deleting a file is an edit, and moving one also writes its new path.
 * @param {Section[]} sections
 * @param {string} folder where relative paths start
 * @param {boolean} applied leaves out the paths that no longer exist
 * @returns {Call[]}
 */
function callsOf(sections, folder, applied) {
  return sections.flatMap((section) => {
    /** @type {(tool: string, file: string, rest: JsonObject) => Call} */
    const call = (tool, file, rest) => ({
      neutral: [tool],
      served: [],
      arguments: { file_path: path.resolve(folder, file), ...rest },
      section,
    });
    if (section.action === 'Add') {
      const added = section.lines.filter((line) => line.startsWith('+'));
      return [call('Write', section.path, { content: added.map((line) => `${line.slice(1)}\n`).join('') })];
    }
    const changes = changesOf(section);
    const edit = {
      old_string: changes.flatMap((change) => change.before).join('\n'),
      new_string: changes.flatMap((change) => change.after).join('\n'),
      replace_all: false,
    };
    if (applied) return section.action === 'Delete' ? [] : [call('Edit', section.moveTo ?? section.path, edit)];
    const moved = section.moveTo ? [call('Write', section.moveTo, { content: edit.new_string })] : [];
    return [call('Edit', section.path, edit), ...moved];
  });
}

/**
 * @param {string} mark
 * @param {string} text
 */
function marked(mark, text) {
  return text === '' ? [] : text.split('\n').map((line) => mark + line);
}

/**
 * Returns the section that does what a Write or Edit call does.
 * @param {JsonObject} input
 * @returns {Section}
 */
function sectionFor(input) {
  const file = asText(input.file_path);
  if (input.content !== undefined) {
    return { action: 'Add', path: file, lines: marked('+', asText(input.content).replace(/\n$/, '')) };
  }
  const lines = ['@@', ...marked('-', asText(input.old_string)), ...marked('+', asText(input.new_string))];
  return { action: 'Update', path: file, lines };
}

/**
 * Returns a call's section with new arguments, or undefined if it is unclear where they go.
 * @param {Section} section
 * @param {JsonObject} old
 * @param {JsonObject} input
 * @returns {Section | undefined}
 */
function rewriteSection(section, old, input) {
  if (section.action === 'Add') return sectionFor(input);
  if (section.moveTo) return undefined;
  const renamed = { ...section, path: asText(input.file_path) };
  if (input.old_string === old.old_string && input.new_string === old.new_string) return renamed;

  const changes = changesOf(section);
  const before = marked('-', asText(input.old_string));
  const after = marked('+', asText(input.new_string));
  // Several hunks can share out the new lines only if there are as many as there were.
  const sameShape =
    before.length === changes.flatMap((change) => change.before).length &&
    after.length === changes.flatMap((change) => change.after).length;
  if (changes.length !== 1 && !sameShape) return undefined;

  let done = 0;
  const lines = changes.flatMap((change) => {
    const kept = section.lines.slice(done, change.start);
    done = change.end;
    if (changes.length === 1) return [...kept, ...before, ...after];
    return [...kept, ...before.splice(0, change.before.length), ...after.splice(0, change.after.length)];
  });
  return { ...renamed, lines: [...lines, ...section.lines.slice(done)] };
}

/**
 * Returns a patch with some of its calls changed, or undefined if that cannot be done.
 * @param {Section[]} sections
 * @param {Map<Call, JsonObject>} changed
 */
function rewritePatch(sections, changed) {
  const rewritten = [...sections];
  for (const [call, input] of changed) {
    const section = call.section && rewriteSection(call.section, call.arguments, input);
    if (!call.section || !section) return undefined;
    rewritten[sections.indexOf(call.section)] = section;
  }
  return patchOf(rewritten);
}

module.exports = { callsOf, patchOf, rewritePatch, sectionFor, sectionsOf };
