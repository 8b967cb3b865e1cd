import { join } from 'node:path';

/**
 * Returns where a package keeps the binary for a platform, given by Node's names.
 * @param {string} root the package's folder
 * @param {string} platform
 * @param {string} arch
 * @returns {string}
 */
export function binaryPath(root, platform, arch) {
  return join(root, 'binaries', `${platform}-${arch}`, platform === 'win32' ? 'plugfest.exe' : 'plugfest');
}
