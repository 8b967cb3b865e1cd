// Prints, among the events of "opencode run", what OpenCode shows neither there nor to the model.
// The driver adds this module to its throwaway home, where it loads after all the plugins.

import path from 'node:path';

/** @import { Client, Config, Event } from './opencode-types.js' */

/** Gets a file with each MCP server's error output. */
const logs = process.env.PLUGFEST_LOGS;
/** How many requests the model may get. */
const maxRequests = Number(process.env.PLUGFEST_REQUESTS ?? Infinity);
let requests = 0;

/** @param {object} event */
const print = (event) => process.stdout.write(`${JSON.stringify(event)}\n`);

/** @param {{ client: Client }} instance */
async function server({ client }) {
  return {
    /** @param {Config} config */
    async config({ mcp = {} }) {
      if (!logs || process.platform === 'win32') return;
      for (const [name, launch] of Object.entries(mcp)) {
        const errors = path.join(logs, `server-${Buffer.from(name).toString('hex')}.log`);
        if (Array.isArray(launch.command)) launch.command = ['sh', '-c', 'exec 2>"$0"; exec "$@"', errors, ...launch.command];
      }
    },
    /** @param {{ model: { providerID: string, id: string } }} request */
    async 'chat.params'({ model }) {
      requests += 1;
      if (requests > maxRequests) await new Promise(() => {}); // until the driver ends the run
      if (requests > 1) return;
      const [agents, commands, servers] = await Promise.all([client.app.agents(), client.command.list(), client.mcp.status()]);
      print({
        type: 'loaded',
        model: `${model.providerID}/${model.id}`,
        agents: agents.data?.filter((agent) => !agent.native).map((agent) => agent.name),
        commands: commands.data?.map(briefly),
        servers: servers.data,
      });
    },
    /** @param {{ event: Event }} input */
    async event({ event: { properties } }) {
      if (properties.status?.type === 'retry') print({ type: 'retry', message: properties.status.message });
    },
  };
}

/**
 * Keeps of a command's template only the folder of the skill that it stands for.
 * @param {{ name: string, source?: string, template: unknown }} command
 */
function briefly({ name, source, template }) {
  const skill = /\nBase directory for this skill: (.*)(\nRelative paths .*)?$/.exec(`\n${template}`)?.[1];
  return { name, source, skill };
}

export default { id: 'plugfest-observer', server };
