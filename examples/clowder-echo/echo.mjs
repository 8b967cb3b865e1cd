// @ts-check
// A whole Clowder stdio plugin. Try it:
//
//   plugfest host run examples/clowder-echo --preset --grant onMessage
//
// Standard output carries frames and nothing else, so log with console.error.
import { createInterface } from 'node:readline';

/** @typedef {{ elementId: string, kind: string, payload: { text?: string } }} Element */
/** @typedef {{ messageId: string, payload: { elements: Element[] } }} Envelope */
/** @typedef {{ deliveryId: string, threadHandle: object, envelope: Envelope }} Delivery */
/** @typedef {{ id: string, result?: unknown, error?: { message: string, data?: { code?: string } } }} Response */
/**
 * @typedef {{ id: string, method: "host.messaging.deliver", params: { input: Delivery } }
 *   | { id: string, method: "host.lifecycle.ping", params: { input: { nonce: string } } }
 *   | { id: string, method: "host.lifecycle.drain" }
 *   | { method: "host.grants.changed" }} Request
 */

/** @type {Map<string, (response: Response) => void>} */
const calls = new Map();
let callCount = 0;
/** Deliveries are handled in turn, and a drain waits for the last. */
let work = Promise.resolve();

/** @param {object} frame JSON.stringify's output is canonical by definition. */
function write(frame) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...frame })}\n`);
}

/**
 * @template Result
 * @param {string} method
 * @param {object} input
 * @returns {Promise<Result>}
 */
function call(method, input) {
  const id = `call-${++callCount}`;
  write({ id, method, params: { meta: { deadlineUnixMs: Date.now() + 10_000 }, input } });
  return new Promise((resolve, reject) => {
    calls.set(id, ({ result, error }) => {
      calls.delete(id);
      if (error) reject(new Error(`${method}: ${error.data?.code ?? error.message}`));
      else resolve(/** @type {Result} */ (result));
    });
  });
}

/** @param {Delivery} delivery */
async function echo({ deliveryId, threadHandle, envelope }) {
  const text = envelope.payload.elements.map((element) => element.payload.text ?? '').join(' ');
  /** @type {{ messageHandle: object }} */
  const { messageHandle } = await call('messaging.send', {
    address: threadHandle,
    idempotencyKey: deliveryId, // a repeated delivery then sends nothing twice
    replyTo: envelope.messageId,
    payload: {
      provenance: { epistemicStatus: 'observation' },
      elements: [{ elementId: 'echo', kind: 'text', payload: { text: `You said: ${text}` } }],
    },
  });
  const words = text.trim().split(/\s+/).length;
  await call('messaging.appendElements', {
    handle: messageHandle,
    operationId: 'count',
    elements: [{ elementId: 'count', kind: 'text', payload: { text: `Words: ${words}` }, derivedFromElementId: 'echo' }],
  });
}

createInterface({ input: process.stdin }).on('line', (line) => {
  /** @type {Request | Response} */
  const frame = JSON.parse(line);
  if (!('method' in frame)) return calls.get(frame.id)?.(frame);
  switch (frame.method) {
    case 'host.messaging.deliver':
      write({ id: frame.id, result: { deliveryId: frame.params.input.deliveryId } });
      work = work.then(() => echo(frame.params.input)).catch((error) => console.error(error.message));
      break;
    case 'host.lifecycle.ping':
      write({ id: frame.id, result: frame.params.input });
      break;
    case 'host.lifecycle.drain':
      work.then(() => write({ id: frame.id, result: null }));
      break;
  }
});

/** @type {{ bindingNonce: string }} */
const { bindingNonce } = await call('broker.hello', {
  pluginId: process.env.CLOWDER_PLUGIN_ID,
  packageDigest: process.env.CLOWDER_PACKAGE_DIGEST,
  contractVersion: process.env.CLOWDER_CONTRACT_VERSION,
  wireVersion: process.env.CLOWDER_WIRE_VERSION,
});
await call('broker.ready', { bindingNonce });
