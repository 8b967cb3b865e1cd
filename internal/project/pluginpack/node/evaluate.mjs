// @ts-check
// Usage: node evaluate.mjs CONFIG RESULT. Writes the config's value as JSON.
import fs from 'node:fs';
import module from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';

const [config, result] = process.argv.slice(2);
const url = pathToFileURL(config).href;

/**
 * Finds the loader that pluginpack itself uses, if the project has it installed.
 * @returns {{import(file: string): Promise<unknown>} | undefined}
 */
function installedLoader() {
  try {
    const standIn = fileURLToPath(new URL('./pluginpack.mjs', import.meta.url));
    const alias = { '@gleanwork/pluginpack': standIn, pluginpack: standIn };
    return module.createRequire(url)('jiti').createJiti(url, { alias, fsCache: false });
  } catch {
    return undefined;
  }
}

/** @returns {Promise<unknown>} */
async function load() {
  const loader = installedLoader();
  if (loader) return loader.import(config);
  if (!module.register) throw new Error(`Node.js ${process.version} is too old: use 20.6 or later, or run npm install`);
  module.register('./hooks.mjs', import.meta.url);
  return import(url);
}

try {
  const exports = /** @type {{default?: unknown}} */ (await load());
  const value = await (exports.default ?? exports);
  fs.writeFileSync(
    result,
    JSON.stringify(value, (_, v) => (typeof v === 'function' ? null : v), 2),
  );
  process.exit(0); // whatever the config left running
} catch (error) {
  fs.writeSync(2, `${error}\n`);
  process.exit(1);
}
