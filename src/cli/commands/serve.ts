import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener, type Server } from 'node:http';
import type { Command } from 'commander';
import sirv from 'sirv';
import { InputError, messageOf } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { experimentToJson } from '../../experiment/file.ts';
import { CHALLENGE, EXPERIMENT, STUDIES, UPDATES } from '../../formats/following.ts';
import { closestName } from '../../objectives/formula/spelling.ts';
import { wholeNumber } from '../arguments.ts';
import { type Access, accessTo } from '../follow/access.ts';
import { type Reply, ServedStorage } from '../follow/served-storage.ts';
import { type InputOptions, readExperiment, withInput } from '../input.ts';
import { requireSite, SITE } from '../site.ts';
import { sourceOf } from '../storages/source.ts';
import { print, tell } from '../terminal.ts';

const HOST = '127.0.0.1';

// Browser storage belongs to an address, so a steady port keeps the saved experiments in reach.
const USUAL_PORT = 5180;
const ANY_PORT = 0;
const DEFAULT_PORTS = [...Array.from({ length: 10 }, (_, index) => USUAL_PORT + index), ANY_PORT];

/** Listens on the first of these ports that can be had, and gives its number. */
async function listen(server: Server, [port, ...others]: number[]): Promise<number> {
  try {
    await once(server.listen(port, HOST), 'listening');
  } catch (error) {
    if (others.length > 0) return listen(server, others);
    throw new InputError(
      `cannot listen on port ${port} (${messageOf(error)}); choose another, or leave out --port to get a free one`,
    );
  }
  const address = server.address();
  return typeof address === 'object' && address ? address.port : port;
}

// Another site could point its own name at this address, and then read the study.
const isLocal = ({ headers }: IncomingMessage): boolean =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? '');

type Served = Pick<ServedStorage, 'reply' | 'close'>;

async function servedFile(file: string, options: InputOptions): Promise<Served> {
  const source = sourceOf(file);
  if (source) return ServedStorage.start(source, options);
  const answers = new Map([
    [`/${EXPERIMENT}`, experimentToJson(await readExperiment(file, options))],
    [`/${UPDATES}`, 'null'],
  ]);
  return {
    reply(path) {
      const json = answers.get(path);
      return json === undefined ? undefined : Promise.resolve({ status: 200, json });
    },
    close() {},
  };
}

const NEEDS_TOKEN: Reply = {
  status: 403,
  json: toJson({
    error: 'This needs the token: add the ?token=… of the address that "parzen FILE" printed.',
  }),
};

function answering(served: Served | undefined, access: Access | undefined): RequestListener {
  // `dev` looks each file up when it is asked for, so a rebuild or an upgrade needs no restart.
  const site = sirv(SITE, { dev: true, etag: true });
  return (request, response) => {
    if (!isLocal(request)) return void response.writeHead(403).end(`Open this page as http://${HOST}.`);
    const send = ({ status, json }: Reply): void =>
      void response
        .writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' })
        .end(json);
    const [path, ...rest] = String(request.url).split('?');
    const query = new URLSearchParams(rest.join('?'));
    if (path === `/${CHALLENGE}`) return send({ status: 200, json: toJson(access?.challenge ?? null) });
    if (!access?.allows(query, request.headers)) {
      const isPrivate = access && [EXPERIMENT, UPDATES, STUDIES].includes(path.slice(1));
      return isPrivate ? send(NEEDS_TOKEN) : site(request, response);
    }
    const reply = served?.reply(path, query);
    return reply ? void reply.then(send) : site(request, response);
  };
}

async function serve(file: string | undefined, options: InputOptions & { port?: number }): Promise<void> {
  requireSite('index.html');
  const served = file === undefined ? undefined : await servedFile(file, options);
  const server = createServer();
  const port = await listen(server, options.port === undefined ? DEFAULT_PORTS : [options.port]).catch(
    (error: unknown) => {
      served?.close();
      throw error;
    },
  );
  const access = file === undefined ? undefined : accessTo(file, options.study, port);
  server.on('request', answering(served, access));
  if (options.port === undefined && port !== USUAL_PORT) {
    tell(
      `Port ${USUAL_PORT} is busy, so this uses ${port}. The browser keeps saved experiments apart for each port.`,
    );
  }
  print(`http://${HOST}:${port}/${access ? `?token=${access.token}#served` : ''}`);
  tell('The playground is being served at that address. Press Ctrl-C to stop.');
}

/** Any first word that is not a command is taken for a file, so a slip in a command's name ends up here. */
function refuseMistypedCommand({ args: [word], commands }: Command): void {
  const names = commands.map((command) => command.name());
  if (word === undefined || !/^[a-z]+$/i.test(word) || names.includes(word) || existsSync(word)) return;
  const meant = closestName(word, names);
  const fix = meant
    ? `did you mean "parzen ${meant}"?`
    : `the commands are ${names.join(', ')}, and "parzen" alone serves the playground`;
  throw new InputError(`"${word}" is neither a command nor a file; ${fix}`);
}

export function register(program: Command): void {
  withInput(program, '[file]')
    .option(
      '--port <n>',
      `the port to serve the playground on (default: ${USUAL_PORT} or the next free one; 0: any)`,
      wholeNumber(0, 65535),
    )
    .configureOutput({
      outputError(text, write) {
        refuseMistypedCommand(program);
        write(text);
      },
    })
    .hook('preAction', refuseMistypedCommand)
    .action(serve);
}
