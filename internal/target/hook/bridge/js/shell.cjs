// Finds the commands in a shell line, about as far as Claude Code does.
'use strict';

/**
 * @typedef {object} Command
 * @property {string[]} words without quotes and redirections
 * @property {boolean} [isNegated]
 * @property {string} [input] the text of its heredoc
 *
 * @typedef {object} Outline
 * @property {Command[]} commands at any depth
 * @property {string[]} last the words of the command that ends the line; none if that is a subshell or is negated
 * @property {boolean} expands an argument comes from a variable or from a command's output
 * @property {boolean} nests it has a subshell, a loop or a branch
 * @property {boolean} opaque it has a construct for which Claude Code rules nothing out
 *
 * @typedef {{ text: string, at: number, outline: Outline }} Cursor
 * @typedef {{ command: Command, delimiter: string, stripsTabs: boolean }} Heredoc
 */

/** A longer line has data in it, and Claude Code does not parse it either. */
const MAX_LINE = 10_000;
/** Words of the shell's own that can stand before a command. */
const KEYWORDS = ['if', 'then', 'elif', 'else', 'while', 'until', 'do', '!'];
/** Words that begin a construct whose commands are not looked for. */
const UNFOLLOWED = ['{', 'case', 'select', 'function', 'coproc'];
/** Words that end a loop or a branch. */
const CLOSERS = ['done', 'fi'];

const BLANKS = /(?:[ \t]|\\\n)+/y;
const COMMENT = /#[^\n]*/y;
const SEPARATOR = /&&|\|\||\|&|[;|\n]|&(?!>)/y;
const HEREDOC = /\d*<<(?!<)(-?)[ \t]*/y;
const REDIRECTION = /(?:\d*(?:<<<|>>|>&|<&|>\||<>|[<>](?!\())|&>>?)[ \t]*/y;
const WORD_END = /[ \t\n;&|()]|[<>](?!\()|$/y;
const BARE = /[^\s;&|<>()'"\\$`]+/y;

/**
 * Moves past what a sticky expression matches at the cursor.
 * @param {Cursor} cursor
 * @param {RegExp} expression
 */
function take(cursor, expression) {
  expression.lastIndex = cursor.at;
  const match = expression.exec(cursor.text);
  if (match) cursor.at = expression.lastIndex;
  return match;
}

/**
 * Moves past what must come next, and ends the scan if it does not.
 * @param {Cursor} cursor
 * @param {RegExp} expression
 */
function expect(cursor, expression) {
  const match = take(cursor, expression);
  if (!match) throw new SyntaxError(`expected ${expression}`);
  return match;
}

/**
 * @param {Cursor} cursor
 * @param {RegExp} expression
 */
function isAt(cursor, expression) {
  return take({ ...cursor }, expression) !== null;
}

/**
 * @param {string} line
 * @returns {Outline}
 */
function outlineOf(line) {
  /** @type {Outline} */
  const outline = { commands: [], last: [], expands: false, nests: false, opaque: false };
  if (line.length > MAX_LINE) return { ...outline, opaque: true };
  try {
    const last = readList({ text: line, at: 0, outline }, /$/y);
    if (!last.isNegated) outline.last = last.words;
  } catch {
    outline.opaque = true;
  }
  outline.opaque ||= outline.expands && outline.nests;
  return outline;
}

/**
 * Reads commands up to and with their end, and returns the last.
 * @param {Cursor} cursor
 * @param {RegExp} end
 * @returns {Command}
 */
function readList(cursor, end) {
  /** @type {Heredoc[]} */
  const heredocs = [];
  /** @type {Command} */
  let last = { words: [] };
  let isChained = false;
  for (;;) {
    take(cursor, BLANKS);
    take(cursor, COMMENT);
    if (take(cursor, end)) break;
    const [separator] = take(cursor, SEPARATOR) ?? [];
    if (separator === undefined) last = readCommand(cursor, heredocs, isChained);
    else isChained = separator === '&&' || separator === '||';
    if (separator !== '\n') continue;
    for (const heredoc of heredocs.splice(0)) readHeredoc(cursor, heredoc);
  }
  cursor.outline.opaque ||= heredocs.length > 0;
  return last;
}

/**
 * @param {Cursor} cursor
 * @param {Heredoc[]} heredocs those whose text follows the next line break
 * @param {boolean} isChained it follows && or ||
 * @returns {Command}
 */
function readCommand(cursor, heredocs, isChained) {
  const { outline } = cursor;
  /** @type {Command} */
  const command = { words: [] };
  const { words } = command;
  let isCompound = false;
  let redirects = false;
  do {
    const heredoc = take(cursor, HEREDOC);
    if (heredoc) {
      heredocs.push({ command, delimiter: readDelimiter(cursor), stripsTabs: heredoc[1] === '-' });
      outline.opaque ||= isChained && redirects;
    } else if (take(cursor, REDIRECTION)) {
      redirects = true;
      outline.opaque ||= isCompound || isAt(cursor, /\$/y);
      readWord(cursor, true);
    } else if (take(cursor, /\(/y)) {
      // After a word it is a function or an array, and a second one is arithmetic.
      outline.opaque ||= words.length > 0 || isAt(cursor, /\(/y);
      readList(cursor, /\)/y);
      isCompound = true;
    } else {
      const isAssigned = words.length === 0 && isAt(cursor, /\w+\+?=/y);
      const word = readWord(cursor, !isAssigned && words[0] !== 'for');
      // A keyword needs no separator after a compound command, nor after time.
      const beginsCompound = KEYWORDS.includes(word) || UNFOLLOWED.includes(word) || word === 'for';
      outline.opaque ||= isCompound || (beginsCompound && (words[0] === 'time' || words.at(-1) === ']]'));
      const isKeyword = words.length === 0 && KEYWORDS.includes(word);
      isCompound ||= words.length === 0 && CLOSERS.includes(word);
      command.isNegated ||= isKeyword && word === '!';
      if (!isAssigned && !isKeyword) words.push(word);
    }
    take(cursor, BLANKS);
  } while (!isAt(cursor, SEPARATOR) && !isAt(cursor, /[#)]|$/y));

  outline.nests ||= isCompound;
  outline.opaque ||= UNFOLLOWED.includes(words[0]) || (words[0] === 'for' && words[2] === 'do');
  if (words.length > 0 && words[0] !== 'for' && !isCompound) outline.commands.push(command);
  return command;
}

/**
 * Reads the word after <<. Claude Code follows only a quoted one that ends its line.
 * @param {Cursor} cursor
 */
function readDelimiter(cursor) {
  cursor.outline.opaque ||= !isAt(cursor, /(?:'[^'\n]+'|"[^"\n\\$`]+"|\\\w+)[ \t]*\n/y);
  return readWord(cursor, false);
}

/**
 * @param {Cursor} cursor
 * @param {Heredoc} heredoc
 */
function readHeredoc(cursor, { command, delimiter, stripsTabs }) {
  const lines = [];
  for (;;) {
    const [, whole] = expect(cursor, /(?!$)([^\n]*)\n?/y);
    const line = stripsTabs ? whole.replace(/^\t+/, '') : whole;
    if (line === delimiter) break;
    // In a substitution, Bash lets the delimiter and the closing bracket share a line.
    cursor.outline.opaque ||= line.startsWith(delimiter) && line.includes(')');
    // Claude Code distrusts an escaped blank and a quote after a brace, even here.
    cursor.outline.opaque ||= /\\[ \t]|\{["']/.test(line);
    lines.push(line);
  }
  command.input = lines.join('\n');
}

/**
 * Returns a word without its quotes. A $ stands for each part that is not known.
 * @param {Cursor} cursor
 * @param {boolean} isArgument
 */
function readWord(cursor, isArgument) {
  let word = '';
  let unquoted = '';
  do {
    const [bare = ''] = take(cursor, BARE) ?? [];
    unquoted += bare;
    word += bare || readQuoted(cursor, isArgument);
  } while (!isAt(cursor, WORD_END));
  const [, inBraces = ''] = /^[^{]*\{(.*)\}/.exec(unquoted) ?? [];
  cursor.outline.opaque ||= inBraces.includes(',') || inBraces.includes('..');
  return word;
}

/**
 * Reads a part of a word that is not plain text.
 * @param {Cursor} cursor
 * @param {boolean} isArgument
 */
function readQuoted(cursor, isArgument) {
  const quoted = take(cursor, /'([^']*)'|\\\n|\\(.)/sy);
  if (quoted) return quoted[1] ?? quoted[2] ?? '';
  if (!take(cursor, /"/y)) return readExpansion(cursor, isArgument);
  let text = '';
  while (!take(cursor, /"/y)) {
    const plain = take(cursor, /\\(["\\$`])|\\\n|([^"\\$`]+|\\|\$(?=[\s"]))/y);
    text += plain ? (plain[1] ?? plain[2] ?? '') : readExpansion(cursor, isArgument, true);
  }
  return text;
}

/**
 * @param {Cursor} cursor
 * @param {boolean} isArgument
 * @param {boolean} [isQuoted]
 * @returns {string}
 */
function readExpansion(cursor, isArgument, isQuoted = false) {
  const { outline } = cursor;
  if (take(cursor, /\$(?:\w+|[?$!#@*-])/y)) {
    outline.expands = true;
    return '$';
  }
  const backquoted = take(cursor, /`([^`\\]*)`/y);
  if (backquoted) {
    readList({ text: backquoted[1], at: 0, outline }, /$/y);
  } else if (take(cursor, /\$\((?!\()/y)) {
    const before = outline.commands.length;
    const { words, input } = readList(cursor, /\)/y);
    // "$(cat <<'EOF' … )" is how a model writes a text of several lines, such as a commit's message.
    const isText = isQuoted && input !== undefined && words.join(' ') === 'cat' && outline.commands.length === before + 1;
    if (isText) return outline.commands.pop()?.input ?? '';
  } else {
    outline.opaque = true;
    if (take(cursor, /[<>$]\(/y)) readList(cursor, /\)/y);
    else expect(cursor, /\$(?:'(?:[^'\\]|\\.)*'|\{[^{}]*\})?/sy);
  }
  outline.expands ||= isArgument;
  return '$';
}

/**
 * Reports whether a line ends in one of some commands, such as "grep" or "git diff".
 * @param {string} line
 * @param {string[]} commands
 */
function endsInOneOf(line, commands) {
  const [program, ...rest] = outlineOf(line).last;
  // Git's -C and -c take a value.
  const subcommand = rest.find((word, i) => !word.startsWith('-') && !/^-c$/i.test(rest[i - 1] ?? ''));
  return commands.includes(program) || commands.includes(`${program} ${subcommand}`);
}

module.exports = { endsInOneOf, outlineOf };
