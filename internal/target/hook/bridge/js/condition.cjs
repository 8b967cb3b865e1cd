// Tests a handler's "if", which is one of Claude Code's permission rules. Like Claude Code, it
// lets the script run when it cannot tell.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { asText } = require('./fields.cjs');

/** @import { JsonObject } from './types' */

const shell = () => require('./shell.cjs');

/** Programs that run the command which is among their arguments. */
const WRAPPERS =
  /^(?:.*\/)?(?:builtin|command|doas|env|exec|ionice|ltrace|nice|nocorrect|noglob|nohup|pkexec|setsid|stdbuf|strace|sudo|time|unshare|watch|xargs)$/;
/** The wrappers that take an operand of their own before that command. */
const WRAPPERS_WITH_OPERAND = /^(?:.*\/)?(?:chrt|flock|taskset|timeout)$/;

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
  const { commands, expands, opaque } = shell().outlineOf(line);
  if (opaque) return true;
  const expression = wildcard(pattern);
  if (expression.test(line.trim())) return true;
  const candidates = commands.flatMap(({ words }) => readings(words));
  if (candidates.some((words) => expression.test(words.join(' ')))) return true;
  if (!expands) return false;
  // An expansion can be any argument, so only a rule that asks for a program alone can still be ruled out.
  return !/^[\w.-]+[ :]?\*$/.test(pattern) || candidates.some(([program]) => program.includes('$'));
}

/**
 * Returns the commands that a list of words may run: itself, and what its wrappers start.
 * @param {string[]} words
 */
function readings(words) {
  if (words[0] === 'command' && /^-v$/i.test(words[1] ?? '')) return [words];
  const commands = [];
  let operandsLeft = 1;
  for (let i = 0; i < words.length && operandsLeft > 0; i++) {
    if (i > 0 && /^(?:-|\w+\+?=)/.test(words[i])) continue;
    commands.push(words.slice(i));
    // A word after an option may be the command or the option's value, so the search goes on.
    const mayBeValue = /^(?:-[A-Za-z]+|--[\w-]+)$/.test(words[i - 1] ?? '');
    if (WRAPPERS_WITH_OPERAND.test(words[i])) operandsLeft = 2;
    else if (!WRAPPERS.test(words[i]) && !mayBeValue) operandsLeft--;
  }
  return commands;
}

/**
 * Matches as .gitignore does, from the project and in any case. A pattern that starts with // is absolute.
 * @param {string} pattern
 * @param {string} file
 * @param {string} project
 */
function pathMatches(pattern, file, project) {
  const [, anchor = '', rest] = /^(\/\/|~\/|\.?\/)?(.*?)\/?$/s.exec(pattern) ?? [];
  const base = { '//': path.parse(file).root, '~/': os.homedir() }[anchor] ?? project;
  const isAnywhere = (anchor === '' || anchor === './') && !rest.includes('/');
  const expression = globExpression(isAnywhere ? `**/${rest}` : rest);
  /** @type {(from: string, to: string) => boolean} */
  const matches = (from, to) => {
    const relative = path.relative(from, to).split(path.sep).join('/');
    // Outside its folder, only a pattern for any depth can match.
    const canMatch = !relative.startsWith('../') || (anchor === '' && (isAnywhere || rest.startsWith('**/')));
    return canMatch && expression.test(relative);
  };
  return matches(base, file) || matches(withoutLinks(base), withoutLinks(file));
}

/** @param {string} glob */
function globExpression(glob) {
  /** @type {Record<string, string>} */
  const wildcards = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  // Two stars cross folders only as a whole part of the path. In a class, Claude Code takes a ! as itself.
  const source = glob.replace(/(?<![^/])\*\*(?:\/|$)|\[[^\]]+\]|\\?./gs, (part) => {
    const isClass = part.length > 2 && part.startsWith('[');
    return wildcards[part] ?? (isClass ? part : literal(part.slice(-1)));
  });
  return new RegExp(`^${source}(?:/.*)?$`, 'is');
}

/**
 * Follows the symbolic links in a path, whose end need not exist yet.
 * @param {string} file
 * @returns {string}
 */
function withoutLinks(file) {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const folder = path.dirname(file);
    return folder === file ? file : path.join(withoutLinks(folder), path.basename(file));
  }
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
