import { existsSync } from 'node:fs';
import { connect as openSocket, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import mysql from 'mysql2/promise';
import { InputError, messageOf } from '../../core/errors.ts';
import {
  BATCH,
  type Connection,
  connectTimeoutMs,
  QUERY_MS,
  readPem,
  systemAuthorities,
} from './connection.ts';
import { checkOptions, type OptionRule, type ServerUrl } from './url.ts';

const SOCKETS = ['/var/run/mysqld/mysqld.sock', '/var/lib/mysql/mysql.sock', '/tmp/mysql.sock'];

/** A server that is set to SERIALIZABLE would otherwise lock the rows that are read. */
const BEGIN = ['SET TRANSACTION ISOLATION LEVEL REPEATABLE READ', 'START TRANSACTION READ ONLY'];

type Tls = mysql.ConnectionOptions['ssl'];

/** The words that SQLAlchemy takes for true and false. */
const YES = ['true', 'yes', 'on', 'y', 't', '1'];
const SWITCH: OptionRule = { values: [...YES, 'false', 'no', 'off', 'n', 'f', '0'], anyCase: true };

const IN_THE_URL: OptionRule = { values: [], instead: "write the file's settings into the URL" };

/** The options of PyMySQL and of mysqlclient, as SQLAlchemy hands them over. */
const OPTIONS: Record<string, OptionRule> = {
  host: {},
  port: {},
  user: {},
  password: {},
  passwd: {},
  database: {},
  db: {},
  unix_socket: {},
  connect_timeout: {},
  ssl_mode: { values: ['disabled', 'preferred', 'required', 'verify_ca', 'verify_identity'], anyCase: true },
  ssl_disabled: SWITCH,
  ssl_check_hostname: SWITCH,
  ssl_verify_cert: SWITCH,
  ssl_verify_identity: SWITCH,
  ssl_ca: {},
  ssl_cert: {},
  ssl_key: {},
  ssl_key_password: {},
  ssl_cipher: {},
  ssl_capath: { values: [], instead: 'name one file with ssl_ca' },
  read_default_file: IN_THE_URL,
  read_default_group: IN_THE_URL,
  // These have no bearing on which server is trusted, or on what is read from it.
  autocommit: {},
  binary_prefix: {},
  charset: {},
  collation: {},
  local_infile: {},
  max_allowed_packet: {},
  program_name: {},
  read_timeout: {},
  sql_mode: {},
  use_unicode: {},
  write_timeout: {},
};

/** The ways to try, in order. Where the options disagree, the stricter one holds. */
function tlsChoices({ options }: ServerUrl, isSocket: boolean): Tls[] {
  const word = (name: string): string | undefined => options.get(name)?.toLowerCase();
  const isOn = (name: string): boolean => YES.includes(word(name) ?? '');
  const pem = (name: string): string | undefined => {
    const path = options.get(name);
    return path === null ? undefined : readPem(path, name);
  };
  const mode = word('ssl_mode') ?? 'preferred';
  if (mode === 'disabled' || isOn('ssl_disabled')) return [undefined];
  const isAskedFor = [...options.keys()].some((name) => /^ssl_(?!mode|disabled)/.test(name));
  if (mode === 'preferred' && !isAskedFor)
    return isSocket ? [undefined] : [{ rejectUnauthorized: false }, undefined];

  const [ca, cert] = [pem('ssl_ca'), pem('ssl_cert')];
  const waivesName =
    mode === 'verify_ca' || (options.has('ssl_check_hostname') && !isOn('ssl_check_hostname'));
  const verifyIdentity =
    mode === 'verify_identity' ||
    isOn('ssl_verify_identity') ||
    isOn('ssl_check_hostname') ||
    (!!ca && !waivesName);
  // PyMySQL is handed ssl_verify_identity as text, so even "false" has it check the certificate.
  const rejectUnauthorized =
    verifyIdentity ||
    !!ca ||
    mode === 'verify_ca' ||
    isOn('ssl_verify_cert') ||
    options.has('ssl_verify_identity');
  const tls = {
    ca: ca ?? (rejectUnauthorized ? systemAuthorities() : undefined),
    cert,
    key: pem('ssl_key') ?? cert,
    passphrase: options.get('ssl_key_password') ?? undefined,
    ciphers: options.get('ssl_cipher') ?? undefined,
  };
  return [{ ...tls, rejectUnauthorized, verifyIdentity }];
}

/**
 * mysql2 does not tell Node a host that is an IP address, so the certificate would be checked for "localhost".
 * Node looks for the host on the socket next.
 */
function socketTo(host: string, port: number): Socket {
  return Object.assign(openSocket({ host, port, noDelay: true, keepAlive: true }), { _host: host });
}

/** mysqlclient, Optuna's default, takes `localhost` to mean the socket. */
function socketOf({ options, driver = 'mysqldb', host = 'localhost', port }: ServerUrl): string | undefined {
  const isLocal = driver === 'mysqldb' && host === 'localhost' && port === undefined;
  return options.get('unix_socket') ?? (isLocal ? SOCKETS.find((path) => existsSync(path)) : undefined);
}

async function connected(
  config: mysql.ConnectionOptions,
  [ssl, ...others]: Tls[],
): Promise<mysql.Connection> {
  try {
    return await mysql.createConnection({ ...config, ssl });
  } catch (error) {
    if (others.length > 0 && /does not support secure/.test(messageOf(error)))
      return connected(config, others);
    throw error;
  }
}

export async function connect(url: ServerUrl): Promise<Connection> {
  checkOptions(url, OPTIONS);
  const { host = 'localhost', port = 3306, user = userInfo().username, password, database } = url;
  if (!database) throw new InputError('this storage URL names no database; end it with /DATABASE');
  const socketPath = socketOf(url);
  const config = {
    host,
    port,
    socketPath,
    user,
    password,
    database,
    connectTimeout: connectTimeoutMs(url.options.get('connect_timeout') ?? undefined),
    stream: socketPath ? undefined : () => socketTo(host, port),
  };
  const connection = await connected(
    { ...config, dateStrings: true, rowsAsArray: true, multipleStatements: true, flags: ['-LOCAL_FILES'] },
    tlsChoices(url, socketPath !== undefined),
  );
  // The next query reports a connection that has ended.
  connection.on('error', () => undefined);
  return {
    batch: BATCH,
    columnsOf: (tables) =>
      `SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = database() AND table_name IN (${tables})`,
    async ask(queries) {
      // Sent as one, so that the transaction never waits for this process.
      const sql = [...BEGIN, ...queries, 'COMMIT'].join(';');
      const [results] = await connection.query<mysql.RowDataPacket[][]>({ sql, timeout: QUERY_MS });
      return results.slice(BEGIN.length, -1).map((rows) => rows.map((row) => Object.values(row)));
    },
    close: () => connection.destroy(),
  };
}
