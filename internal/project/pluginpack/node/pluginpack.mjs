// @ts-check
// Stands in for the pluginpack package, which need not be installed.

/**
 * @template Config
 * @param {Config} config
 * @returns {Config}
 */
export const defineConfig = (config) => config;
