// An MCP server on standard input and output, with one tool and no dependency.
import { createInterface } from 'node:readline';

/**
 * @typedef {object} Request
 * @property {number | string} [id] absent in a notification
 * @property {string} method
 * @property {{ protocolVersion?: string, name?: string, arguments?: { subjects?: unknown } }} [params]
 */

/** @typedef {{ result: object } | { error: { code: number, message: string } }} Answer */

const tool = {
  name: 'group_commits',
  description: 'Groups Conventional Commits subjects under release-note headings, and names the version bump they need.',
  inputSchema: {
    type: 'object',
    properties: {
      subjects: { type: 'array', items: { type: 'string' }, description: 'The first line of each commit message' },
    },
    required: ['subjects'],
  },
};

/** The first section that matches a subject takes it. The largest bump comes first. */
const sections = [
  { heading: 'Breaking changes', bump: 'major', prefix: /^\w+(\(.*?\))?!: / },
  { heading: 'Features', bump: 'minor', prefix: /^feat(\(.*?\))?: / },
  { heading: 'Fixes', bump: 'patch', prefix: /^fix(\(.*?\))?: / },
  { heading: 'Other changes', bump: 'patch', prefix: /^(\w+(\(.*?\))?: )?/ },
];

/**
 * @param {string[]} subjects
 * @returns {string} Markdown
 */
function groupCommits(subjects) {
  const groups = sections
    .map((section) => ({
      ...section,
      lines: subjects
        .filter((subject) => sections.find(({ prefix }) => prefix.test(subject)) === section)
        .map((subject) => `- ${subject.replace(section.prefix, '')}`),
    }))
    .filter(({ lines }) => lines.length > 0);
  const notes = groups.map(({ heading, lines }) => `## ${heading}\n\n${lines.join('\n')}`);
  return [`Version bump: ${groups[0]?.bump ?? 'none'}`, ...notes].join('\n\n');
}

/**
 * @param {Request} request
 * @returns {Answer}
 */
function answer({ method, params }) {
  switch (method) {
    case 'initialize':
      return {
        result: {
          protocolVersion: params?.protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name: 'changelog', version: '1.0.0' },
        },
      };
    case 'ping':
      return { result: {} };
    case 'tools/list':
      return { result: { tools: [tool] } };
    case 'tools/call': {
      const subjects = params?.arguments?.subjects;
      if (params?.name !== tool.name || !Array.isArray(subjects)) {
        return { error: { code: -32602, message: `the one tool is ${tool.name}, which takes a list of subjects` } };
      }
      return { result: { content: [{ type: 'text', text: groupCommits(subjects.map(String)) }] } };
    }
    default:
      return { error: { code: -32601, message: `no method ${method}` } };
  }
}

/**
 * @param {Request["id"] | null} id
 * @param {Answer} body
 * @returns {void}
 */
function send(id, body) {
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...body }));
}

for await (const line of createInterface({ input: process.stdin })) {
  try {
    /** @type {Request} */
    const request = JSON.parse(line);
    if (request.id !== undefined) send(request.id, answer(request));
  } catch {
    send(null, { error: { code: -32700, message: 'not a JSON-RPC request' } });
  }
}
