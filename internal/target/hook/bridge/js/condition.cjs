// Tests a handler's "if", which is one of Claude Code's permission rules. Like Claude Code, it
// lets the script run when it cannot tell.
'use strict';

const os = require('node:os');
const path = require('node:path');
const { asText } = require('./fields.cjs');

/** @import { JsonObject } from './types' */

/** Words of the shell's own that can stand before a command. */
const KEYWORDS = ['if', 'then', 'elif', 'else', 'while', 'until', 'do', '!', '{'];
/** Programs that run the command which is among their arguments. */
const WRAPPERS = ['builtin', 'command', 'env', 'exec', 'nice', 'nohup', 'stdbuf', 'sudo', 'time', 'timeout', 'xargs'];

/**
 * @param {string} rule such as Bash(git push:*) or Edit(*.ts)
 * @param {string[]} names those of the call's tool
 * @param {JsonObject} input
 * @param {string} project
 */
function holds(rule, names, input, project) {
  const [, tool = rule, pattern] = /^([^(]+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  if (!names.includes(tool)) return false;
  if (!pattern || pattern === '*') return true;
  if (tool === 'Bash') return commandMatches(pattern, asText(input.command));
  if (input.file_path) return pathMatches(pattern, asText(input.file_path), project);
  if (input.url && pattern.startsWith('domain:')) return hostMatches(pattern.slice('domain:'.length), asText(input.url));
  const name = input.skill ?? input.subagent_type;
  return name === undefined || wildcard(pattern).test(asText(name));
}

/** @param {string} text */
function literal(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/**
 * Returns the expression for a pattern in which * is any text. A last " *" or ":*" also matches nothing.
 * @param {string} pattern
 */
function wildcard(pattern) {
  const start = pattern.replace(/[ :]\*$/, '');
  const rest = start === pattern ? '' : '(?: .*)?';
  return new RegExp(`^${start.split('*').map(literal).join('.*')}${rest}$`, 's');
}

/**
 * @param {string} pattern
 * @param {string} line
 */
function commandMatches(pattern, line) {
  const { commands, expands, opaque } = scan(line);
  if (opaque) return true;
  const expression = wildcard(pattern);
  if (expression.test(line.trim())) return true;
  if (commands.flatMap(readings).some((words) => expression.test(words.join(' ')))) return true;
  if (!expands) return false;
  // An expansion can be any argument, so only a rule that asks for a program alone can still be ruled out.
  const [, program] = /^([\w.-]+)[ :]\*$/.exec(pattern) ?? [];
  if (!program) return true;
  return line.split(/[^\w.-]+/).includes(program) || commands.flatMap(readings).some(([first]) => /[$`]/.test(first));
}

/**
 * Returns the commands that a list of words may run.
 * @param {string[]} words
 */
function readings(words) {
  const start = words.findIndex((word) => !KEYWORDS.includes(word) && !/^\w+=/.test(word));
  if (start < 0) return [];
  const command = words.slice(start);
  // A wrapper's own options are few, so the command starts within the first words.
  return WRAPPERS.includes(command[0]) ? command.slice(0, 16).map((_, i) => command.slice(i)) : [command];
}

/**
 * Splits a command line into the words of its commands, without quotes and redirections.
 * Opaque says that it has a construct which this does not follow.
 * @param {string} line
 */
function scan(line) {
  const token =
    /(\d*(?:>>|>&|<&|>\||>|<)|&>>?)|([;&|\n])|([ \t]+|\\\n)|'([^']*)'|"((?:[^"\\]+|\\.)*)"|\\(.)|(\$\([^()]*\)|[^\s;&|<>'"\\()$]+|\$)/sy;
  /** @type {string[][]} */
  const commands = [[]];
  let expands = false;
  let inWord = false;
  let redirected = false;
  // The scan is for what a person might type. A longer line has data in it.
  let opaque = line.length > 10_000 || line.includes('<<');
  while (!opaque && token.lastIndex < line.length) {
    const match = token.exec(line);
    opaque = match === null;
    const [, redirection, separator, space, single, double, escaped, bare] = match ?? [];
    if (redirection || separator || space) {
      redirected = Boolean(redirection) || (redirected && !inWord);
      inWord = false;
      if (separator) commands.push([]);
      continue;
    }
    expands ||= /[$`]/.test(double ?? bare ?? '');
    const words = commands[commands.length - 1];
    const text = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? bare ?? '';
    if (!redirected) words.push(inWord ? words.pop() + text : text);
    inWord = true;
  }
  opaque ||= commands.some(([first]) => ['for', 'case', 'function', 'eval'].includes(first));
  return { commands, expands, opaque };
}

/**
 * Matches as .gitignore does, from the project. A pattern that starts with // is absolute.
 * @param {string} pattern
 * @param {string} file
 * @param {string} project
 */
function pathMatches(pattern, file, project) {
  const [, anchor = '', rest] = /^(\/\/|~\/|\.?\/)?(.*?)\/?$/s.exec(pattern) ?? [];
  const base = { '//': path.parse(file).root, '~/': os.homedir() }[anchor] ?? project;
  const glob = anchor === '' && !rest.includes('/') ? `**/${rest}` : rest;
  /** @type {Record<string, string>} */
  const wildcards = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  const expression = glob.replace(/\*\*\/?|\[[^\]]+\]|./gs, (part) => {
    const isClass = part.length > 2 && part.startsWith('[');
    return wildcards[part] ?? (isClass ? part.replace('[!', '[^') : literal(part));
  });
  return new RegExp(`^${expression}(?:/.*)?$`, 's').test(path.relative(base, file).split(path.sep).join('/'));
}

/**
 * @param {string} pattern
 * @param {string} url
 */
function hostMatches(pattern, url) {
  try {
    return wildcard(pattern.toLowerCase()).test(new URL(url).hostname);
  } catch {
    return true;
  }
}

module.exports = { holds };
