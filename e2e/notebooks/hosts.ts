import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { freePort } from '../../scripts/free-port.ts';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';

/** Runs a notebook's server in `folder`, which also takes all of its settings. */
async function serve(folder: string, words: (port: number, token: string) => string[]) {
  const [port, token, home] = [await freePort(), randomUUID(), join(folder, '.home')];
  mkdirSync(home, { recursive: true });
  const places = ['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'];
  const server = spawn(pythonWith('notebook'), ['-m', ...words(port, token)], {
    cwd: folder,
    env: { ...adaptorEnvironment(), ...Object.fromEntries(places.map((name) => [name, home])) },
  });
  let said = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (said += text));
  const ended = once(server, 'exit');
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(url).catch(() => undefined))) {
    if (server.exitCode !== null) throw new Error(said);
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  return { url, token, stop: () => server.kill() && ended };
}

export async function jupyterLab(folder: string, cells: string[]) {
  mkdirSync(folder, { recursive: true });
  const notebook = {
    nbformat: 4,
    nbformat_minor: 4,
    metadata: { kernelspec: { name: 'python3', display_name: 'Python 3' } },
    cells: cells.map((source) => ({
      cell_type: 'code',
      source,
      metadata: {},
      outputs: [],
      execution_count: null,
    })),
  };
  writeFileSync(join(folder, 'study.ipynb'), JSON.stringify(notebook));
  const { url, token, stop } = await serve(folder, (port, token) => [
    'jupyterlab',
    ...['--no-browser', '--allow-root', '--expose-app-in-browser', '--ip=127.0.0.1', `--port=${port}`],
    `--IdentityProvider.token=${token}`,
    '--LabApp.extension_manager=readonly',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
  ]);
  return { address: `${url}/doc/tree/study.ipynb?token=${token}`, stop };
}

/** Opens JupyterLab, and waits for its kernel. */
export async function openNotebook(page: Page, address: string) {
  await page.goto(address);
  await page.waitForFunction(
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'",
  );
}

/** Each cell is its code and the names that it defines for later cells. */
export async function marimo(folder: string, cells: [code: string, ...defines: string[]][]) {
  mkdirSync(folder, { recursive: true });
  const functions = cells.map(([code, ...defines], index) => {
    const uses = cells.slice(0, index).flatMap(([, ...names]) => names);
    const body = `${code.trim()}\nreturn (${defines.map((name) => `${name},`).join(' ')})`;
    return `@app.cell\ndef _(${uses.join(', ')}):\n${body.replace(/^/gm, '    ')}\n`;
  });
  writeFileSync(join(folder, 'study.py'), ['import marimo\napp = marimo.App()\n', ...functions].join('\n\n'));
  writeFileSync(join(folder, '.marimo.toml'), 'runtime.auto_instantiate = true\ndisplay.theme = "system"\n');
  const { url, token, stop } = await serve(folder, (port, token) => [
    'marimo',
    ...['--yes', 'edit', 'study.py', '--headless', '--skip-update-check', '--no-sandbox', `--port=${port}`],
    `--token-password=${token}`,
  ]);
  return { address: `${url}/?access_token=${token}`, stop };
}

export const FRAME = 'iframe[title="Parzen Playground"]';
