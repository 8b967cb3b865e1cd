#!/usr/bin/env node
// Packs the npm tarball, and prints its path.

import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { binaryPath } from './platform.mjs';

/**
 * @typedef {{ path: string, platform: string, arch: string }} Binary
 * @typedef {{ version: string | undefined, binaries: Binary[] }} Release
 */

const usage = `usage: node pack.mjs DIST     every binary that GoReleaser built into DIST
       node pack.mjs BINARY   one binary, for this machine
The tarball is written into DIST, or beside BINARY.`;

const here = fileURLToPath(new URL('.', import.meta.url));

/**
 * @param {string} dist
 * @returns {Release}
 */
function fromGoReleaser(dist) {
  /** @type {{ version: string }} */
  const { version } = JSON.parse(readFileSync(join(dist, 'metadata.json'), 'utf8'));
  /** @type {{ type: string, path: string, goos: string, goarch: string }[]} */
  const artifacts = JSON.parse(readFileSync(join(dist, 'artifacts.json'), 'utf8'));
  const binaries = artifacts
    .filter(({ type }) => type === 'Binary')
    .map(({ path, goos, goarch }) => ({
      path: resolve(dist, '..', path),
      platform: goos === 'windows' ? 'win32' : goos,
      arch: goarch === 'amd64' ? 'x64' : goarch,
    }));
  if (binaries.length === 0) throw new Error(`${dist} holds no binary`);
  return { version, binaries };
}

/**
 * @param {string} path
 * @returns {Release}
 */
function fromBinary(path) {
  const printed = execFileSync(path, ['--version'], { encoding: 'utf8' });
  if (!printed.startsWith('plugfest version ')) throw new Error(`${path} is not plugfest`);
  const version = /\d+\.\d+\.\d+[^\s+]*/.exec(printed)?.[0];
  return { version, binaries: [{ path, platform: process.platform, arch: process.arch }] };
}

/**
 * Copies a file with a fixed mode, which npm would otherwise take from the packer's umask.
 * @param {string} from
 * @param {string} to
 * @param {number} mode
 * @returns {void}
 */
function place(from, to, mode) {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
  chmodSync(to, mode);
}

/**
 * @param {string} stage an empty folder, which becomes the package
 * @param {Release} release
 * @returns {void}
 */
function assemble(stage, { version, binaries }) {
  place(join(here, 'plugfest.mjs'), join(stage, 'plugfest.mjs'), 0o755);
  for (const name of ['platform.mjs', 'package.json', 'README.md']) place(join(here, name), join(stage, name), 0o644);
  place(join(here, '..', '..', 'LICENSE'), join(stage, 'LICENSE'), 0o644);
  for (const { path, platform, arch } of binaries) place(path, binaryPath(stage, platform, arch), 0o755);
  /** @type {{ version: string }} */
  const template = JSON.parse(readFileSync(join(here, 'package.json'), 'utf8'));
  const manifest = {
    ...template,
    version: version ?? template.version,
    // With these, npm refuses at once a machine that has no binary here.
    os: [...new Set(binaries.map(({ platform }) => platform))].sort(),
    cpu: [...new Set(binaries.map(({ arch }) => arch))].sort(),
  };
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

/**
 * @param {string} source
 * @returns {string} the tarball's path
 */
function pack(source) {
  const isDist = statSync(source).isDirectory();
  const stage = mkdtempSync(join(tmpdir(), 'plugfest-npm-'));
  try {
    assemble(stage, isDist ? fromGoReleaser(source) : fromBinary(source));
    // npm is a batch file on Windows, so it needs a shell, and no path may be in the command.
    const name = execSync('npm pack --no-json --loglevel error', { cwd: stage, encoding: 'utf8' }).trim();
    const tarball = join(isDist ? source : dirname(source), name);
    copyFileSync(join(stage, name), tarball);
    return tarball;
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

const [source, ...extra] = process.argv.slice(2);
if (source === undefined || source.startsWith('-') || extra.length > 0) {
  console.error(usage);
  process.exit(2);
}
try {
  console.log(pack(resolve(source)));
} catch (error) {
  console.error(`pack: ${error instanceof Error ? error.message : error}`);
  process.exit(3);
}
