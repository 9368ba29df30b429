/// <reference path="./pgpass.d.ts" />
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import type { ConnectionOptions } from 'node:tls';
import pg from 'pg';
import pgpass from 'pgpass';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Row } from '../rdb/read-studies.ts';
import { BATCH, type Connection, connectTimeoutMs, QUERY_MS } from './connection.ts';
import { type Settings, settingsOf, tlsChoices } from './libpq.ts';
import { oneHost, portNumber, type ServerUrl } from './url.ts';

const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

const BEGIN = [
  'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY',
  "SET LOCAL DateStyle = 'ISO'",
  'SET LOCAL extra_float_digits = 3',
];

/** The failures after which `sslmode=prefer` goes on without TLS, by the driver's message. */
const TLS_IS_AT_FAULT = /SSL|certificate|CRL|pg_hba/;

const UNBOUND =
  'channel_binding=require needs TLS and a login by SCRAM, and the server did not offer both; check sslmode and pg_hba.conf';

/**
 * pg binds a login to its TLS channel where it can, but cannot insist. This hangs up before any other kind of login is
 * answered, and on a server that lets the client in without having proved that it knows the password.
 */
function insistOnChannelBinding({ connection }: pg.Client, usesTls: boolean): void {
  const hangUp = (): void => void connection.stream.destroy(new InputError(UNBOUND));
  let isProved = false;
  connection
    .on('authenticationCleartextPassword', hangUp)
    .on('authenticationMD5Password', hangUp)
    .on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
      if (!usesTls || !mechanisms.includes('SCRAM-SHA-256-PLUS')) hangUp();
    })
    .on('authenticationSASLFinal', () => {
      isProved = true;
    })
    .on('readyForQuery', () => {
      if (!isProved) connection.emit('error', new InputError(UNBOUND));
    });
}

async function connected(
  config: pg.ClientConfig,
  binding: Settings['channel_binding'],
  [ssl, ...others]: (ConnectionOptions | false)[],
): Promise<pg.Client> {
  const client = new pg.Client({
    ...config,
    ssl,
    enableChannelBinding: ssl !== false && binding !== 'disable',
    ...(ssl === false && { sslnegotiation: 'postgres' }),
  });
  // The next query reports a connection that has ended.
  client.on('error', () => undefined);
  if (binding === 'require') insistOnChannelBinding(client, ssl !== false);
  try {
    await client.connect();
    return client;
  } catch (error) {
    void client.end();
    if (others.length > 0 && !(error instanceof InputError) && TLS_IS_AT_FAULT.test(messageOf(error)))
      return connected(config, binding, others);
    throw error;
  }
}

async function storedPassword(login: Parameters<typeof pgpass>[0]): Promise<string> {
  const host = SOCKET_FOLDERS.includes(login.host) ? 'localhost' : login.host;
  const password = await new Promise<string | undefined>((found) => pgpass({ ...login, host }, found));
  if (password) return password;
  throw new InputError(
    'the PostgreSQL server asks for a password; give it in the URL, PGPASSWORD or ~/.pgpass',
  );
}

export async function connect(url: ServerUrl): Promise<Connection> {
  const settings = settingsOf(url);
  const named = oneHost(settings.host);
  const port = portNumber(settings.port) ?? 5432;
  const host =
    named ?? SOCKET_FOLDERS.find((folder) => existsSync(`${folder}/.s.PGSQL.${port}`)) ?? 'localhost';
  const user = settings.user ?? userInfo().username;
  const login = { host, port, user, database: settings.dbname ?? user };
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.TIMESTAMP, String);
  const config: pg.ClientConfig = {
    ...login,
    password: settings.password ?? (() => storedPassword(login)),
    types,
    options: settings.options,
    application_name: settings.application_name ?? 'parzen',
    sslnegotiation: settings.sslnegotiation === 'direct' ? 'direct' : 'postgres',
    connectionTimeoutMillis: connectTimeoutMs(settings.connect_timeout),
    query_timeout: QUERY_MS,
  };
  const client = await connected(
    config,
    settings.channel_binding,
    tlsChoices(settings, host.startsWith('/')),
  );
  return {
    batch: BATCH,
    columnsOf: (tables) =>
      `SELECT relname, attname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE relname IN (${tables}) AND pg_table_is_visible(c.oid)`,
    async ask(queries) {
      // Sent as one, so that the transaction never waits for this process.
      const text = [...BEGIN, ...queries, 'COMMIT'].join(';');
      const results = [await client.query<Row>({ text, rowMode: 'array' })].flat();
      return results.slice(BEGIN.length, -1).map(({ rows }) => rows);
    },
    close: () => void client.end(),
  };
}
