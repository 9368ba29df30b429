// The keywords, variables and default files are from https://www.postgresql.org/docs/17/libpq-connect.html.
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions, SecureVersion } from 'node:tls';
import { parse } from 'pg-connection-string';
import { InputError } from '../../core/errors.ts';
import { readPem, systemAuthorities } from './connection.ts';
import { checkOptions, type OptionRule, requireHonoured, type ServerUrl } from './url.ts';

const TLS_VERSIONS: SecureVersion[] = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];

/** Each keyword with the variable that stands in for it, and the values that can be honoured where that is not all. */
const KEYWORDS = {
  host: { variable: 'PGHOST' },
  port: { variable: 'PGPORT' },
  dbname: { variable: 'PGDATABASE' },
  database: {},
  user: { variable: 'PGUSER' },
  password: { variable: 'PGPASSWORD' },
  options: { variable: 'PGOPTIONS' },
  application_name: { variable: 'PGAPPNAME' },
  connect_timeout: { variable: 'PGCONNECT_TIMEOUT' },
  channel_binding: { variable: 'PGCHANNELBINDING', values: ['disable', 'prefer', 'require'] },
  sslmode: {
    variable: 'PGSSLMODE',
    values: ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'],
  },
  sslrootcert: { variable: 'PGSSLROOTCERT' },
  sslcrl: { variable: 'PGSSLCRL' },
  sslcert: { variable: 'PGSSLCERT' },
  sslkey: { variable: 'PGSSLKEY' },
  sslpassword: {},
  sslcertmode: { variable: 'PGSSLCERTMODE', values: ['disable', 'allow'] },
  sslnegotiation: { variable: 'PGSSLNEGOTIATION', values: ['postgres', 'direct'] },
  ssl_min_protocol_version: { variable: 'PGSSLMINPROTOCOLVERSION', values: TLS_VERSIONS },
  ssl_max_protocol_version: { variable: 'PGSSLMAXPROTOCOLVERSION', values: TLS_VERSIONS },
  sslsni: { variable: 'PGSSLSNI', values: ['1'] },
  gssencmode: { variable: 'PGGSSENCMODE', values: ['disable', 'prefer'] },
  target_session_attrs: { variable: 'PGTARGETSESSIONATTRS', values: ['any', 'prefer-standby'] },
  requiressl: { variable: 'PGREQUIRESSL', values: ['0'], instead: 'use sslmode=require' },
  service: { variable: 'PGSERVICE', values: [], instead: "write the service's settings into the URL" },
  hostaddr: { variable: 'PGHOSTADDR', values: [], instead: 'give the host alone' },
  passfile: { values: [], instead: 'set PGPASSFILE' },
  sslcrldir: { variable: 'PGSSLCRLDIR', values: [], instead: 'name one file with sslcrl' },
  requirepeer: { variable: 'PGREQUIREPEER', values: [] },
  require_auth: { variable: 'PGREQUIREAUTH', values: [] },
  min_protocol_version: { variable: 'PGMINPROTOCOLVERSION', values: ['3.0'] },
  // These have no bearing on which server is trusted, or on what is read from it.
  client_encoding: {},
  fallback_application_name: {},
  keepalives: {},
  keepalives_count: {},
  keepalives_idle: {},
  keepalives_interval: {},
  load_balance_hosts: {},
  sslcompression: {},
  tcp_user_timeout: {},
} satisfies Record<string, OptionRule>;

export type Settings = Partial<Record<keyof typeof KEYWORDS, string>>;

/** What libpq would go by: the URL, and then the environment. Throws for anything that cannot be honoured. */
export function settingsOf(url: ServerUrl): Settings {
  checkOptions(url, KEYWORDS);
  const { host, port, user, password, database: dbname, options } = url;
  const parts: Record<string, string | undefined> = { host, port: port?.toString(), user, password, dbname };
  const entries = Object.entries<OptionRule>(KEYWORDS).map(([name, rule]) => {
    const written = parts[name] ?? options.get(name) ?? undefined;
    const inherited = written === undefined && rule.variable ? process.env[rule.variable] : undefined;
    if (inherited) requireHonoured(`the variable ${rule.variable}`, inherited, rule);
    return [name, written || inherited || undefined];
  });
  return Object.fromEntries(entries);
}

function defaultFolder(): string {
  const { APPDATA = '' } = process.env;
  return process.platform === 'win32' ? join(APPDATA, 'postgresql') : join(homedir(), '.postgresql');
}

/** The file that a setting names, or else the default one if it is there. */
function fileOf(settings: Settings, keyword: keyof Settings, usualName: string): string | undefined {
  const usual = join(defaultFolder(), usualName);
  return settings[keyword] ?? (existsSync(usual) ? usual : undefined);
}

function pemOf(
  settings: Settings,
  keyword: 'sslcrl' | 'sslcert' | 'sslkey',
  usualName: string,
): string | undefined {
  const path = fileOf(settings, keyword, usualName);
  return path && readPem(path, `${keyword} (or ${KEYWORDS[keyword].variable})`);
}

function clientCertificate(settings: Settings): ConnectionOptions {
  const cert = settings.sslcertmode !== 'disable' && pemOf(settings, 'sslcert', 'postgresql.crt');
  if (!cert) return {};
  const path = fileOf(settings, 'sslkey', 'postgresql.key');
  if (!path) throw new InputError('the client certificate has no key; name its file with sslkey');
  const key = pemOf(settings, 'sslkey', 'postgresql.key');
  // A key that root owns may be read by its group, which is how a system hands out its certificates.
  const { mode, uid } = statSync(path);
  if (process.platform !== 'win32' && mode & (uid === 0 ? 0o037 : 0o077))
    throw new InputError('other users can read the file for sslkey; run chmod 600 on it');
  return { cert, key, passphrase: settings.sslpassword };
}

/** How the server's certificate is checked. Wherever there is a root certificate, libpq checks it in every mode. */
function verification(settings: Settings, mode: string): ConnectionOptions {
  if (settings.sslrootcert === 'system') return { ca: systemAuthorities() };
  const root = fileOf(settings, 'sslrootcert', 'root.crt');
  if (!root && mode.startsWith('verify')) {
    throw new InputError(
      `sslmode=${mode} needs a root certificate; name its file with sslrootcert, or use sslrootcert=system with sslmode=verify-full`,
    );
  }
  if (root) readPem(root, 'sslrootcert (or PGSSLROOTCERT)');
  const query = new URLSearchParams({
    sslmode: mode.startsWith('verify') ? mode : 'require',
    ...(root && { sslrootcert: root }),
  });
  const { ssl } = parse(`postgresql://host/?${query}`, { useLibpqCompat: true });
  return { ...Object(ssl), crl: root && pemOf(settings, 'sslcrl', 'root.crl') };
}

/** The ways to connect, in order. False is without TLS. */
export function tlsChoices(settings: Settings, isSocket: boolean): (ConnectionOptions | false)[] {
  const isSystem = settings.sslrootcert === 'system';
  const mode = settings.sslmode ?? (isSystem ? 'verify-full' : 'prefer');
  const mayBePlain = ['disable', 'allow', 'prefer'].includes(mode);
  if (isSystem && mode !== 'verify-full') {
    throw new InputError(
      'sslrootcert=system needs sslmode=verify-full, since anyone can get a certificate from a public authority',
    );
  }
  if (settings.sslnegotiation === 'direct' && mayBePlain)
    throw new InputError('sslnegotiation=direct needs sslmode=require, or a stricter one');
  if (mode === 'disable' || isSocket) return [false];
  const version = (text?: string): SecureVersion | undefined => TLS_VERSIONS.find((known) => known === text);
  const tls = {
    // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED has no say.
    rejectUnauthorized: true,
    ...verification(settings, mode),
    ...clientCertificate(settings),
    minVersion: version(settings.ssl_min_protocol_version),
    maxVersion: version(settings.ssl_max_protocol_version),
  };
  return mayBePlain ? [tls, false] : [tls];
}
