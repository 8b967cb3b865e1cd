// Translates a tool call: from the target's names to Claude Code's, from those to the source's, and back.
'use strict';

const path = require('node:path');
const { WHOLE, asText, get, isObject, set, withValue } = require('./fields.cjs');

/** @import { Call, Job, Json, JsonObject, Plugin, Protocol, Request, Spelling, Tool, Toolset } from './types' */

// Most calls need neither, so they are loaded on demand.
const patches = () => require('./patch.cjs');
const servers = () => require('./mcp.cjs');

/** The arguments that Claude Code makes absolute. */
const PATHS = ['file_path', 'path'];
/** The arguments that name a skill or an agent. */
const NAMES = ['skill', 'subagent_type'];

/**
 * Returns the name of a skill or an agent as a client has it.
 * @param {string} name
 * @param {Protocol} client
 * @param {Plugin} plugin
 * @param {boolean} isAgent
 */
function promptName(name, client, plugin, isAgent) {
  const prefix = `${plugin.name}:`;
  const bare = name.startsWith(prefix) ? name.slice(prefix.length) : name;
  if (!plugin.prompts?.includes(bare)) return name;
  return client.qualifies && !(isAgent && client.bareAgents) ? prefix + bare : bare;
}

/**
 * Moves each value from one path to another, and keeps the other keys and their order.
 * @param {JsonObject} input
 * @param {string[][]} moves pairs of paths
 */
function rename(input, moves) {
  const targets = new Map(moves.map(([from, to]) => [from, to]));
  // A key that the client does not read must not pass for the one that it does.
  const kept = Object.entries(input).filter(([key]) => targets.has(key) || !moves.some(([, to]) => to === key));
  /** @type {JsonObject} */
  const renamed = {};
  for (const [key, value] of kept) {
    const to = targets.get(key);
    if (to) set(renamed, to, value);
    else renamed[key] = value;
  }
  for (const [from, to] of moves) {
    const nested = from.includes('.') ? get(input, from) : undefined;
    if (nested !== undefined) set(renamed, to, nested);
  }
  return renamed;
}

/**
 * Returns a tool's input under Claude Code's names.
 * @param {Tool | undefined} tool
 * @param {Json} input
 * @param {string} folder
 */
function toNeutral(tool, input, folder) {
  const given = isObject(input) ? input : { input };
  if (!tool) return given;
  const moves = Object.entries(tool.arguments ?? {}).map(([neutral, own]) => [own, neutral]);
  const neutral = rename(given, moves);
  for (const key of PATHS) {
    const value = neutral[key];
    if (typeof value === 'string' && value !== '') neutral[key] = path.resolve(folder, value);
  }
  return neutral;
}

/**
 * Returns a client's input for a call.
 * @param {Tool | undefined} tool
 * @param {JsonObject} neutral
 * @param {Protocol} client
 * @param {Plugin} plugin
 * @returns {Json}
 */
function fromNeutral(tool, neutral, client, plugin) {
  if (!tool) return neutral;
  if (tool.patch) return withValue(undefined, tool.patch, patches().patchOf([patches().sectionFor(neutral)]));
  const input = { ...neutral };
  for (const key of NAMES) {
    const value = input[key];
    if (typeof value === 'string') input[key] = promptName(value, client, plugin, key !== 'skill');
  }
  if (tool.urlsIn && !asText(input[tool.urlsIn]).includes(asText(input.url))) {
    input[tool.urlsIn] = `${asText(input.url)} ${asText(input[tool.urlsIn])}`;
  }
  return rename(input, Object.entries(tool.arguments ?? {}));
}

/**
 * Returns the path of the patch in a tool's input, or undefined if it has none.
 * @param {Tool} tool
 * @param {Json} input
 */
function patchPath(tool, input) {
  if (!tool.patch) return undefined;
  // Where a model's API has no free-form tools, the patch is the call's only argument.
  const keys = isObject(input) ? Object.keys(input) : [];
  const candidates = tool.patch === WHOLE && keys.length === 1 ? keys : [tool.patch];
  return candidates.find((candidate) => {
    const text = get(input, candidate);
    return typeof text === 'string' && /^\s*\*\*\* (?:Add|Update|Delete) File:/m.test(text);
  });
}

/**
 * Returns what the target's payload asks of a tool.
 * @param {Job} job
 * @param {Toolset} toolset
 * @returns {Request}
 */
function requestOf(job, toolset) {
  const { toolName = '', folder = job.project } = job.facts;
  const input = job.facts.input ?? {};
  const named = (toolset.tools ?? []).filter((tool) => tool.name === toolName || tool.aliases?.includes(toolName));

  for (const tool of named) {
    const at = patchPath(tool, input);
    if (at === undefined) continue;
    const sections = patches().sectionsOf(asText(get(input, at)));
    return {
      tool,
      calls: patches().callsOf(sections, folder, job.event.outcomes !== undefined),
      result: tool.result ?? toolset.result ?? [],
      rewrite(changed) {
        const patch = patches().rewritePatch(sections, changed);
        return patch && withValue(input, at, patch);
      },
    };
  }

  const plain = named.filter((tool) => !tool.patch);
  const [tool] = plain;
  const served = named.length === 0 && toolset.mcp ? servers().servedBy(job, toolset.mcp, toolName) : [];
  const neutral = (tool ? plain : named).map((candidate) => candidate.neutral);
  /** @type {Call} */
  const call = { neutral, served, arguments: toNeutral(tool, input, folder) };
  // One tool that both writes and edits is taken for the one whose arguments it has.
  if (neutral.includes('Edit') && 'old_string' in call.arguments) neutral.unshift('Edit');
  let calls = tool?.urlsIn ? byAddress(call, tool.urlsIn) : [call];
  // The client runs the hooks again for the patch itself.
  if (job.plan.target.files.patchesInShell && neutral.includes('Bash') && onlyPatches(asText(call.arguments.command))) calls = [];
  return {
    tool,
    calls,
    result: tool?.result ?? (served.length > 0 ? toolset.mcp?.result : undefined) ?? toolset.result ?? [],
    rewrite(changed) {
      const [[old, rewritten]] = changed;
      if (tool?.urlsIn) return rewriteAddresses(input, tool.urlsIn, changed);
      // A built-in tool keeps the arguments that the script left out, since the target may require them.
      const whole = tool ? { ...old.arguments, ...rewritten } : rewritten;
      return fromNeutral(tool, whole, job.plan.target, job.plan.plugin);
    },
  };
}

/**
 * Reports whether a shell command applies a patch, and can do nothing else.
 * @param {string} command
 */
function onlyPatches(command) {
  const [, end] = /^apply_patch <<'(\w+)'\n\*\*\* Begin Patch\n/.exec(command) ?? [];
  if (!end) return false;
  const lines = command.trimEnd().split('\n');
  return lines.indexOf(end) === lines.length - 1 && lines.at(-2) === '*** End Patch';
}

/**
 * Splits a fetch whose prose names its addresses into one call for each.
 * @param {Call} call
 * @param {string} key
 * @returns {Call[]}
 */
function byAddress(call, key) {
  const addresses = asText(call.arguments[key]).match(/\bhttps?:\/\/[^\s"'<>]+/gi);
  return addresses?.map((url) => ({ ...call, arguments: { ...call.arguments, url } })) ?? [call];
}

/**
 * @param {Json} input
 * @param {string} key
 * @param {Map<Call, JsonObject>} changed
 */
function rewriteAddresses(input, key, changed) {
  let prose = asText([...changed.values()][0][key] ?? get(input, key));
  for (const [call, rewritten] of changed) {
    if (call.arguments.url && rewritten.url) prose = prose.split(asText(call.arguments.url)).join(asText(rewritten.url));
  }
  return withValue(input, key, prose);
}

/**
 * Returns the ways in which the source's client might name a call, best first.
 * @param {Job} job
 * @param {Call} call
 * @param {Toolset} toolset the source's
 * @returns {Spelling[]}
 */
function spellingsOf(job, call, toolset) {
  const { mcp, result = [] } = toolset;
  /** @type {Spelling[]} */
  const spellings = [];
  for (const neutral of call.neutral) {
    const tools = (toolset.tools ?? []).filter((tool) => tool.neutral === neutral);
    const plain = tools.filter((tool) => !tool.patch);
    for (const tool of plain.length > 0 && !call.section ? plain : tools) {
      spellings.push({ name: tool.name, tool, result: tool.result ?? result });
    }
  }
  for (const served of call.served) {
    const names = mcp ? servers().namesOf(mcp, served, job.plan.plugin) : [];
    spellings.push(...names.map((name) => ({ name, served, result: mcp?.result ?? result })));
  }
  if (spellings.length > 0 || (toolset.only && job.facts.toolName)) return spellings;
  return [{ name: call.neutral[0] ?? job.facts.toolName ?? '', result }];
}

/**
 * Returns the arguments that a script's new input stands for, or undefined if that is not one call.
 * @param {Tool | undefined} tool the source's
 * @param {Json} input
 * @param {string} folder
 */
function argumentsOf(tool, input, folder) {
  const at = tool && patchPath(tool, input);
  if (at === undefined) return isObject(input) && !tool?.patch ? toNeutral(tool, input, folder) : undefined;
  const calls = patches().callsOf(patches().sectionsOf(asText(get(input, at))), folder, false);
  return calls.length === 1 ? calls[0].arguments : undefined;
}

module.exports = { argumentsOf, fromNeutral, promptName, requestOf, spellingsOf };
