// Blocks shell commands that destroy work or rewrite a published release.
// It catches slips, and is no defence against someone who means to get round it.
import { text } from 'node:stream/consumers';

/** @type {Array<[pattern: RegExp, harm: string]>} */
const forbidden = [
  [/\bgit\b.*\spush\b.*\s(--force|--delete|-[fd])(\s|$)/, 'rewrites published history'],
  [/\bgit\b.*\stag\b.*\s(--force|--delete|-[fd])(\s|$)/, 'moves or deletes a release tag'],
  [/\bgit\b.*\sreset\b.*\s--hard\b/, 'discards uncommitted work'],
  [/\brm\s+-\w*(rf|fr)/i, 'deletes a whole folder'],
];

/** @type {{ tool_input?: { command?: string } }} */
const call = JSON.parse(await text(process.stdin));

for (const command of (call.tool_input?.command ?? '').split(/[;&|\n]/)) {
  const harm = forbidden.find(([pattern]) => pattern.test(command))?.[1];
  if (harm) {
    // Exit 2 blocks the call. Some clients honour it only with a reason on standard error.
    console.error(`release-notes blocked this command: it ${harm}. Ask the user to run it.`);
    process.exitCode = 2;
    break;
  }
}
