// Reads and spells the names of MCP tools.
'use strict';

const { fill } = require('./fields.cjs');

/** @import { Job, MCP, Plugin, Served } from './types' */

/**
 * @param {MCP} mcp
 * @param {string} name
 */
function respell(mcp, name) {
  return name.replace(/\W/g, (character) => (mcp.keeps.includes(character) ? character : (mcp.filler ?? '_')));
}

/**
 * Returns the names that a client gives a server's tool, the usual one first.
 * @param {MCP} mcp
 * @param {Served} served
 * @param {Plugin} plugin
 */
function namesOf(mcp, served, plugin) {
  const parts = { plugin: respell(mcp, plugin.name), server: respell(mcp, served.server), tool: respell(mcp, served.tool) };
  const formats = mcp.own && plugin.servers?.includes(served.server) ? [mcp.own, mcp.format] : [mcp.format];
  return formats.map((format) => fill(format, parts));
}

/**
 * Returns the servers and tools that a name may stand for, best first. A client may join the two
 * with a character that either can hold, respell them, or leave the server out.
 * @param {Job} job
 * @param {MCP} mcp
 * @param {string} name
 * @returns {Served[]}
 */
function servedBy(job, mcp, name) {
  const { server, serverTool } = job.facts;
  if (server && serverTool) return [{ server, tool: serverTool }];

  // What the plugin calls its servers, and what its matchers and scripts call others, undoes the client's respelling.
  const matchers = (job.entry.handlers ?? []).map((handler) => handler.matcher).join(' ');
  const words = matchers.split(/__|[^\w-]+/).filter((word) => word !== '' && word !== 'mcp');
  const own = job.plan.plugin.servers ?? [];
  const known = [...own, ...words];
  const inScripts = (job.entry.handlers ?? []).flatMap((handler) => handler.words ?? []);
  /** @param {string} part */
  const restore = (part) =>
    [...known, ...inScripts].find((word) => respell(mcp, word) === part) ??
    // A matcher has another plugin's server as plugin_PLUGIN_SERVER.
    known.find((word) => word.startsWith('plugin_') && respell(mcp, word).endsWith(`_${part}`)) ??
    part;

  const ownFormat = mcp.own?.replace('{plugin}', respell(mcp, job.plan.plugin.name));
  const format = [ownFormat, mcp.format].find((candidate) => candidate && name.startsWith(candidate.split('{')[0]));
  if (!format) return [];
  const [prefix, joint] = format.replace('{tool}', '').split('{server}');
  const rest = name.slice(prefix.length);
  if (joint === undefined) return [...known, 'unknown'].map((guess) => ({ server: guess, tool: rest }));

  /** @type {Served[]} */
  const splits = [];
  for (let at = rest.indexOf(joint, 1); at > 0; at = rest.indexOf(joint, at + 1)) {
    splits.push({ server: restore(rest.slice(0, at)), tool: restore(rest.slice(at + joint.length)) });
  }
  const ours = splits.filter((split) => own.includes(split.server));
  return ours.length > 0 ? ours : splits;
}

module.exports = { namesOf, servedBy };
