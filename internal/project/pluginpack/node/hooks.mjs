// @ts-check
// Lets Node.js load what pluginpack's loader would: TypeScript, imports without
// an extension, JSON, and CommonJS names inside modules.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  if (/^(@gleanwork\/)?pluginpack$/.test(specifier)) {
    return { url: new URL('./pluginpack.mjs', import.meta.url).href, shortCircuit: true };
  }
  if (specifier.startsWith('.') && context.parentURL?.startsWith('file:')) {
    const base = fileURLToPath(new URL(specifier, context.parentURL));
    const extensions = ['.ts', '.mts', '.js', '.mjs', '.cjs', '.json'];
    const found = [
      base,
      base.replace(/\.(m?)js$/, '.$1ts'),
      ...[base, path.join(base, 'index')].flatMap((stem) => extensions.map((e) => stem + e)),
    ].find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
    if (found) return { url: pathToFileURL(found).href, shortCircuit: true };
  }
  return next(specifier, context);
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, next) {
  const file = url.startsWith('file:') ? fileURLToPath(url) : '';
  if (file.endsWith('.json')) return { format: 'module', source: jsonModule(file), shortCircuit: true };
  if (!/\.m?[jt]s$/.test(file) || url.includes('/node_modules/')) return next(url, context);
  let source = (file.endsWith('ts') ? withoutTypes(file) : fs.readFileSync(file, 'utf8')).replace(/^\uFEFF?#!.*/, '');
  if (/\bmodule\.exports\b/.test(source) && !/^\s*export\s/m.test(source)) {
    source = `const module = { exports: {} }; ${source}\n;export default module.exports;`;
  }
  const values = {
    __filename: JSON.stringify(file),
    __dirname: JSON.stringify(path.dirname(file)),
    require: `(await import("node:module")).createRequire(import.meta.url)`,
  };
  const prelude = Object.entries(values)
    .filter(([name]) => source.includes(name) && !new RegExp(`(const|let|var|function)\\s+${name}\\b`).test(source))
    .map(([name, value]) => `const ${name} = ${value}; `);
  return { format: 'module', source: prelude.join('') + source, shortCircuit: true };
}

/**
 * @param {string} file
 * @returns {string}
 */
function jsonModule(file) {
  const value = JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));
  const named = Object.keys(value ?? {})
    .filter((key) => /^[A-Za-z_$][\w$]*$/.test(key) && key !== 'default')
    .map((key, i) => `const v${i} = value.${key}; export { v${i} as ${key} };`);
  return `const value = ${JSON.stringify(value)}; export default value; ${named.join(' ')}`;
}

/**
 * Asks plugfest, which listens on standard output and answers with one line.
 * @param {string} file
 * @returns {string}
 */
function withoutTypes(file) {
  fs.writeSync(1, `\0${JSON.stringify(file)}\n`);
  /** @type {Buffer[]} */
  const chunks = [];
  do {
    const chunk = Buffer.alloc(1 << 16);
    chunks.push(chunk.subarray(0, fs.readSync(0, chunk)));
  } while (chunks.at(-1)?.length && chunks.at(-1)?.at(-1) !== 10);
  return JSON.parse(Buffer.concat(chunks).toString());
}
