import { unescape as decoded } from 'node:querystring';
import { InputError } from '../../core/errors.ts';
import { own } from '../../core/records.ts';

/** A storage URL, read as SQLAlchemy reads it. No value in it belongs in a message: any might be a password's. */
export interface ServerUrl {
  dialect: 'postgresql' | 'mysql';
  driver?: string;
  user?: string;
  password?: string;
  host?: string;
  port?: number;
  database?: string;
  options: URLSearchParams;
}

const DIALECTS = new Map<string, ServerUrl['dialect']>([
  ['postgresql', 'postgresql'],
  ['postgres', 'postgresql'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
]);

/** As Python's `unquote`: a `%` that begins no escape stands for itself. */
export const unquoted = (text: string): string => text.replace(/(%[\da-f]{2})+/gi, (run) => decoded(run));

/** What follows the user and the password. An `@` in it is taken only as part of an option that may well have one. */
const ADDRESS =
  /^(?:\[(?<ipv6>[\w:.%]+)\]|(?<host>[^/?@,]*,[^/?@]*|[^/:?@]*))(?::(?<port>\d*))?(?:\/(?<database>[^?@]*))?(?:\?(?<query>[^@]*|(?:[^@]*&)?(?:(?:ssl|ssl_key_)?passw(?:or)?d|user|host|unix_socket|application_name)=.*))?$/s;

/** Unlike SQLAlchemy, this allows a bare `@` in the password, where the rest would be looked up as a host. */
function split(rest: string): { login: string; address: Partial<Record<string, string>> } {
  let start = 0;
  do {
    const address = ADDRESS.exec(rest.slice(start))?.groups;
    if (address) return { login: rest.slice(0, Math.max(0, start - 1)), address };
    start = rest.indexOf('@', start) + 1;
  } while (start > 0);
  throw new InputError(
    'this storage URL cannot be read; write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE',
  );
}

export function oneHost(host: string | undefined): string | undefined {
  if (!host?.includes(',')) return host;
  throw new InputError('"host" lists several hosts, which is not supported; name the one to read from');
}

export function portNumber(port: string | undefined): number | undefined {
  if (port === undefined) return undefined;
  if (/^\d+$/.test(port) && Number(port) <= 65_535) return Number(port);
  throw new InputError("this storage URL's port is not a number up to 65535; write it as HOST:PORT");
}

export function parseServerUrl(text: string): ServerUrl {
  const [, scheme = '', driver, rest = ''] = /^(\w+)(?:\+(\w+))?:\/\/(.*)$/s.exec(text) ?? [];
  const dialect = DIALECTS.get(scheme.toLowerCase());
  if (!dialect) {
    throw new InputError(
      'this kind of storage URL cannot be opened; give one that begins with sqlite:///, postgresql:// or mysql://, or copy the study with optuna.copy_study',
    );
  }
  const { login, address } = split(rest);
  const [user, ...password] = login.split(':');
  const options = new URLSearchParams(address.query);
  const part = (written: string | undefined, ...names: string[]): string | undefined =>
    names.map((name) => options.get(name)).find(Boolean) ?? (unquoted(written ?? '') || undefined);
  oneHost(options.getAll('host').join());
  // SQLAlchemy also takes `?host=name:port`.
  const [, host, ownPort] = /^([^:]+):(\d+)$/.exec(options.get('host') ?? '') ?? [];
  return {
    dialect,
    driver,
    user: part(user, 'user'),
    password: part(password.join(':'), 'password', 'passwd'),
    host: oneHost(host ?? part(address.ipv6 ?? address.host, 'host')),
    port: portNumber(ownPort ?? part(address.port, 'port')),
    database: part(address.database, 'dbname', 'database', 'db'),
    options,
  };
}

export interface OptionRule {
  /** The environment variable that stands in for it. */
  variable?: string;
  /** The values that can be honoured, where that is not all of them. */
  values?: readonly string[];
  anyCase?: boolean;
  /** What to do about any other value. */
  instead?: string;
}

/** `setting` says where the value came from, as in "the variable PGSSLMODE". */
export function requireHonoured(
  setting: string,
  value: string,
  { values, anyCase, instead }: OptionRule,
): void {
  if (!values || values.includes(anyCase ? value.toLowerCase() : value)) return;
  if (values.length === 0) throw new InputError(`${setting} is not supported; ${instead ?? 'remove it'}`);
  throw new InputError(
    `${setting} has a value that is not supported; ${instead ?? `use one of: ${values.join(', ')}`}`,
  );
}

/** An option that was passed over might be the one that keeps the password from a stranger, so none is. */
export function checkOptions({ options }: ServerUrl, rules: Readonly<Record<string, OptionRule>>): void {
  let followsPassword = false;
  for (const [name, value] of options) {
    const rule = own(rules, name);
    if (!rule && followsPassword) {
      throw new InputError(
        'an option after the password in this storage URL is not supported; put the password last to see which, and write any & in it as %26',
      );
    }
    const setting = `the storage URL's option "${name}"`;
    requireHonoured(setting, value, rule ?? { values: [] });
    if (options.getAll(name).length > 1) throw new InputError(`${setting} is given twice; keep one`);
    followsPassword ||= /passw(or)?d$/.test(name);
  }
}
