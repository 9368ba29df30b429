import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { get } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { PROOF_HEADER, proofOf } from '../../src/formats/token-proof.ts';
import { PARZEN, parzen, scratchFile, scratchFolder } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { databaseOf, floats } from '../support/optuna.ts';
import { serving } from '../support/server.ts';

const EXAMPLE = 'examples/reg-alpha.json';

const serve = (...args) => serving(process.execPath, PARZEN, '--port', '0', ...args);

/** Unlike fetch, this sends the path and the Host header exactly as given. */
async function ask({ hostname, port }, path, headers = {}) {
  const [response] = await once(get({ hostname, port, path, headers, agent: false }), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function occupy(port) {
  const server = createServer().listen(port, '127.0.0.1');
  onTestFinished(() => void server.close());
  // A port that something else holds is just as busy.
  await once(server, 'listening').catch(() => undefined);
  return server.address()?.port ?? port;
}

/** A copy of the command with a one-page site, and files beside it that must stay private. */
async function serveCopy() {
  const folder = scratchFolder();
  cpSync('dist/cli', join(folder, 'cli'), { recursive: true });
  const files = {
    'package.json': '{"type": "module"}',
    'site/index.html': 'the page',
    'private.txt': 'private',
    'site-notes/private.txt': 'private',
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return { folder, ...(await serving(process.execPath, join(folder, 'cli/parzen.js'), '--port', '0')) };
}

test('serves the built page and its scripts, to be checked for changes at each use', async () => {
  const { url } = await serve();
  const page = await ask(url, '/');
  expect(page.body).toBe(readFileSync('dist/site/index.html', 'utf8'));
  expect(page.headers['cache-control']).toBe('no-cache');
  const script = await ask(url, page.body.match(/src="\.(\/assets\/[^"]+)"/)[1]);
  expect([script.status, script.headers['content-type']]).toEqual([200, 'text/javascript']);
  expect((await ask(url, '/experiment.json')).status).toBe(404);
});

// On Linux all of 127.0.0.0/8 is this machine, so a server bound to every address would hold 127.0.0.2 too.
test.runIf(process.platform === 'linux')('listens on 127.0.0.1 alone', async () => {
  const { url } = await serve();
  expect(url.hostname).toBe('127.0.0.1');
  const neighbour = createServer().listen(Number(url.port), '127.0.0.2');
  await expect(once(neighbour, 'listening')).resolves.toEqual([]);
  neighbour.close();
});

test('serves nothing outside the site, however the path is spelt, and carries on', async () => {
  const { url, folder } = await serveCopy();
  for (const path of [
    '/../private.txt',
    '/%2e%2e/private.txt',
    '/..%2fprivate.txt',
    '/..%5cprivate.txt',
    '/assets/../../private.txt',
    '/../site-notes/private.txt',
    '/../cli/parzen.js',
    `/${encodeURI(folder)}/private.txt`,
    `/${EXAMPLE}`,
    '/index.html%00',
    '/%',
  ]) {
    expect(await ask(url, path), path).toMatchObject({ status: 404, body: '' });
  }
  expect((await ask(url, '/')).body).toBe('the page');
});

test('follows a rebuild of the site without a restart', async () => {
  const { url, folder } = await serveCopy();
  rmSync(join(folder, 'site/index.html'));
  expect((await ask(url, '/')).status).toBe(404);
  writeFileSync(join(folder, 'site/index.html'), 'a longer, newer page');
  expect((await ask(url, '/')).body).toBe('a longer, newer page');
});

test('answers only under its own names, so that another site cannot read the study', async () => {
  const { url } = await serve(EXAMPLE);
  const statusAs = async (name) =>
    (await ask(url, `/experiment.json${url.search}`, { host: `${name}:${url.port}` })).status;
  for (const name of ['127.0.0.1', 'localhost']) expect(await statusAs(name), name).toBe(200);
  for (const name of ['other.test', 'localhost.other.test', '127.0.0.1.other.test', 'notlocalhost']) {
    expect(await statusAs(name), name).toBe(403);
  }
});

test('parzen FILE serves the experiment, which no cache may keep', async () => {
  const { url } = await serve(EXAMPLE);
  expect(url.hash).toBe('#served');
  const { body, headers } = await ask(url, `/experiment.json${url.search}`);
  expect(JSON.parse(body).objective).toMatchObject(JSON.parse(readFileSync(EXAMPLE, 'utf8')).objective);
  expect(headers['cache-control']).toBe('no-store');
});

describe('the token', () => {
  let home: string;
  const liveIn = (folder) => {
    for (const name of ['HOME', 'XDG_DATA_HOME', 'LOCALAPPDATA']) vi.stubEnv(name, folder);
  };
  beforeEach(() => {
    home = scratchFolder();
    liveIn(home);
  });

  const trial = { params: { x: [0.5, floats(0, 1)] }, value: 1 };
  const twoStudies = async () =>
    scratchFile('two.db', await databaseOf({ a: [trial], hidden: [trial, trial] }));
  const ROUTES = ['/experiment.json', '/updates.json', '/studies.json'];
  const challengeOf = async (url) => JSON.parse((await ask(url, '/challenge.json')).body);

  test('is needed on every route to a study', async () => {
    for (const file of [await twoStudies(), EXAMPLE]) {
      const { url } = await serve(file);
      const token = url.searchParams.get('token');
      expect(token).toMatch(/^[\da-f]{48}$/);
      for (const route of ROUTES) {
        for (const query of [
          '',
          '&token=',
          `&token=${token.slice(1)}`,
          `&token=${'0'.repeat(48)}`,
          '&token=%C3%A9',
        ]) {
          const { status, body } = await ask(url, `${route}?study=a${query}`);
          expect([status, JSON.parse(body)]).toEqual([403, { error: expect.stringContaining('token') }]);
        }
      }
      expect((await ask(url, `/experiment.json${url.search}&study=a`)).status).toBe(200);
      const page = await ask(url, `/${url.search}`);
      expect([page.status, page.headers['set-cookie']]).toEqual([200, undefined]);
    }
  });

  test('opens only the study that --study names, and does not tell which others there are', async () => {
    const { url } = await serve(await twoStudies(), '--study', 'a');
    const answers = (name) =>
      Promise.all(
        ROUTES.map(async (route) => {
          const { status, body } = await ask(url, `${route}${url.search}&study=${name}`);
          return [status, body];
        }),
      );
    const [own, other] = [await answers('a'), await answers('hidden')];
    expect(other).toEqual(await answers('absent'));
    expect([own[0][0], other[0][0]]).toEqual([200, 404]);
    expect(JSON.parse(other[1][1])).not.toHaveProperty('delta');
    expect(JSON.parse(own[2][1])).toEqual([{ name: 'a', trials: 1, best: [1] }]);
    expect([own, other].join()).not.toContain('hidden');
  });

  test('outlasts a restart, while the proof that a page sends does not', async () => {
    const first = await serve(EXAMPLE);
    const proof = {
      [PROOF_HEADER]: `stale ${proofOf(first.url.searchParams.get('token'), await challengeOf(first.url))}`,
    };
    expect((await ask(first.url, '/experiment.json', proof)).status).toBe(200);
    await first.stop();
    const { url } = await serve(`./${EXAMPLE}`, '--port', first.url.port);
    expect(url.href).toBe(first.url.href);
    expect((await ask(url, '/experiment.json', proof)).status).toBe(403);
  });

  test('differs for another file, study, port or user', async () => {
    const file = await twoStudies();
    const first = await serve(file, '--study', 'a');
    const tokens = [first.url.search, (await serve(file, '--study', 'a')).url.search];
    await first.stop();
    const onSamePort = async (...args) => {
      const { url, stop } = await serve(...args, '--port', first.url.port);
      await stop();
      tokens.push(url.search);
    };
    await onSamePort(file);
    await onSamePort(await twoStudies(), '--study', 'a');
    liveIn(scratchFolder());
    await onSamePort(file, '--study', 'a');
    expect(new Set(tokens).size).toBe(5);
  });

  test.skipIf(process.platform === 'win32')(
    'comes from a secret that is replaced once others can read it',
    async () => {
      const first = await serve(EXAMPLE);
      await first.stop();
      const secret = join(
        home,
        readdirSync(home, { recursive: true }).find((path) => path.endsWith('token-secret')),
      );
      expect(statSync(secret).mode & 0o777).toBe(0o600);
      chmodSync(secret, 0o644);
      expect((await serve(EXAMPLE, '--port', first.url.port)).url.search).not.toBe(first.url.search);
      expect(statSync(secret).mode & 0o777).toBe(0o600);
    },
  );

  test('still works where nothing can be kept', async () => {
    liveIn(scratchFile('not-a-folder', ''));
    const { url, said } = await serve(EXAMPLE);
    expect((await ask(url, `/experiment.json${url.search}`)).status).toBe(200);
    await expect.poll(said).toContain('a restart will print a new address');
  });
});

test('a bad file is refused before anything is served', () => {
  expect(parzen(scratchFile('broken.json', '{"steps": ['))).toMatchObject({ status: 2, stdout: '' });
  expect(parzen('absent.json').stderr).toContain('cannot read absent.json');
});

test('a busy port that was asked for is an error', async () => {
  const port = await occupy(0);
  const { status, stderr } = parzen('--port', String(port));
  expect(status).toBe(2);
  expect(stderr).toMatch(new RegExp(`port ${port} .*already in use.*leave out --port`));
});

test('when the usual port is busy, it takes another and says so', async () => {
  await occupy(5180);
  const { url, said } = await serving(process.execPath, PARZEN);
  expect((await ask(url, '/')).status).toBe(200);
  await expect.poll(said).toContain(`Port 5180 is busy, so this uses ${url.port}.`);
});

test.each([
  ['rnu x.json', 'did you mean "parzen run"?'],
  ['rnu x.json --json', 'did you mean "parzen run"?'],
  ['Explain', 'did you mean "parzen explain"?'],
  ['serve', '"parzen" alone serves the playground'],
  ['a.json b.json', 'too many arguments'],
  ['--prot 80', 'Did you mean --port?'],
])('parzen %s says: %s', async (line, advice) => {
  const { status, stderr } = await invoke(...line.split(' '));
  expect(stderr).toContain(advice);
  expect(status).toBe(2);
});
