// Starts `plugfest lsp`, which does all the work.

import * as vscode from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node.js';

// Files are chosen by name, since editors give skills and rules language ids of their own.
const documentSelector = [
  { scheme: 'file', pattern: '**/*.{md,mdc,json,yaml,yml,toml}' },
  { scheme: 'file', pattern: '**/{hooks,scripts}/**' },
];

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const command = vscode.workspace.getConfiguration('plugfest').get('path', '') || 'plugfest';
  client = new LanguageClient('plugfest', 'plugfest', { command, args: ['lsp'] }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Could not start "${command} lsp". Install plugfest, or set plugfest.path.`);
  }
}

/** @param {vscode.ExtensionContext} context */
export async function activate(context) {
  const watcher = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration('plugfest.path')) {
      await deactivate();
      await start();
    }
  });
  context.subscriptions.push(watcher);
  await start();
}

export async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}
