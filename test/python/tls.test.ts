import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { serverSource } from '../../src/formats/servers/source.ts';
import { parzen } from '../support/cli.ts';
import { READER_PASSWORD, startMariadb, startPostgres } from '../support/databases.ts';
import { python } from '../support/python.ts';

// Each case goes to the same server from here, and from Optuna's own driver.

const folder = mkdtempSync(join(tmpdir(), 'parzen-tls-'));
const at = (name) => join(folder, name);
const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' });

function certify(name, more = '') {
  const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
  openssl(`req -x509 ${key} -out ${name}.crt -days 2 -subj /CN=${name}${more}`);
  chmodSync(at(`${name}.key`), 0o600);
}

function place(from, to) {
  mkdirSync(dirname(at(to)), { recursive: true });
  copyFileSync(at(from), at(to));
}

beforeAll(() => {
  certify('ca');
  certify('other');
  const signed = ' -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE';
  certify('address', `${signed} -addext subjectAltName=IP:127.0.0.1`);
  certify('name', `${signed} -addext subjectAltName=DNS:localhost`);
  certify('certified', signed);
  openssl('pkey -in certified.key -aes128 -passout pass:sesame -out locked.key');
  place('certified.key', 'open.key');
  chmodSync(at('open.key'), 0o644);
  writeFileSync(at('empty'), '');
  writeFileSync(at('index'), '');
  writeFileSync(at('ca.cnf'), '[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\n');
  const asAuthority = 'ca -config ca.cnf -cert ca.crt -keyfile ca.key';
  openssl(`${asAuthority} -gencrl -crldays 2 -out none.crl`);
  openssl(`${asAuthority} -revoke address.crt`);
  openssl(`${asAuthority} -gencrl -crldays 2 -out revoked.crl`);
  place('ca.crt', 'trusting/.postgresql/root.crt');
  place('certified.crt', 'trusting/.postgresql/postgresql.crt');
  place('certified.key', 'trusting/.postgresql/postgresql.key');
  place('other.crt', 'mistaken/.postgresql/root.crt');
  place('ca.crt', 'revoking/.postgresql/root.crt');
  place('revoked.crl', 'revoking/.postgresql/root.crl');
  writeFileSync(at('trusting/.pgpass'), `*:*:optuna:reader:${READER_PASSWORD.replace(':', '\\:')}\n`, {
    mode: 0o600,
  });
});
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const read = (name) => readFileSync(at(name), 'utf8');
const [CA, OTHER] = [at('ca.crt'), at('other.crt')];
const READER = `reader:${encodeURIComponent(READER_PASSWORD)}`;

async function ours(url, variables) {
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (/^(PG|SSL_CERT)/.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  try {
    (await serverSource(url).open()).close();
    return 'connects';
  } catch (error) {
    return error.message;
  }
}

/**
 * A case is the URL's options, what we answer, and a user, a host or variables that differ from the usual ones. The
 * driver must agree, unless the case says that we are `stricter`.
 */
function casesOn(start, usualUser, trusting, casesByCertificate) {
  let server: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server?.remove());

  const pemsOf = (name) => ({ ca: read('ca.crt'), cert: read(`${name}.crt`), key: read(`${name}.key`) });

  test('the built command checks the certificate too', async () => {
    await server.restart(pemsOf('address'));
    const said = (ca) =>
      parzen('check', `${server.scheme}://${usualUser}@127.0.0.1:${server.port}/optuna?${trusting}${ca}`)
        .stderr;
    expect(said(CA)).toContain("none of Optuna's tables");
    expect(said(OTHER)).toContain(UNTRUSTED);
  });

  test.each(Object.entries(casesByCertificate))('with the certificate: %s', async (name, cases) => {
    await server.restart(name === 'none' ? undefined : pemsOf(name));
    const asked = cases.map(
      ([query, , { user = usualUser, host = '127.0.0.1', stricter: _, ...variables } = {}]) => {
        const address = host === 'socket' ? `/optuna?${server.socket}&` : `${host}:${server.port}/optuna?`;
        const options = query.replaceAll('PORT', server.port);
        return [`${server.scheme}://${user}@${address}${options}`, { HOME: folder, ...variables }];
      },
    );
    const theirs = JSON.parse(
      (await python('optuna5', 'test/python/connect.py', JSON.stringify(asked))).stdout,
    );
    for (const [index, [, answer, { stricter } = {}]] of cases.entries()) {
      const label = JSON.stringify(cases[index]);
      const said = await ours(...asked[index]);
      expect.soft(said, label).toMatch(answer);
      expect.soft(said, label).not.toMatch(/Zq9|sesame/);
      expect.soft(theirs[index], label).toMatch(answer === CONNECTS || stricter ? CONNECTS : /^refuses/);
    }
  });
}

const CONNECTS = /^connects$/;
const UNTRUSTED = 'no trusted authority';
const WRONG_HOST = 'for another host';
const NO_TLS = 'does not offer TLS';
const stricter = true;

describe('PostgreSQL, beside libpq', () => {
  const client = `sslcert=${at('certified.crt')}&sslkey=`;
  casesOn(startPostgres, READER, 'sslmode=verify-full&sslrootcert=', {
    address: [
      ['', CONNECTS],
      ['sslmode=disable', CONNECTS],
      ['sslmode=require', CONNECTS],
      ['sslmode=requier', '"sslmode" has a value'],
      ['', 'PGSSLMODE has a value', { PGSSLMODE: 'no-verify' }],
      ['sslmode=require', CONNECTS, { PGSSLMODE: 'no-verify' }],
      ['sslrootcert=system', UNTRUSTED],
      ['sslrootcert=system', UNTRUSTED, { NODE_TLS_REJECT_UNAUTHORIZED: '0' }],
      ['', UNTRUSTED, { PGSSLROOTCERT: 'system' }],
      ['sslrootcert=system', CONNECTS, { SSL_CERT_FILE: CA }],
      ['sslrootcert=system&sslmode=require', 'needs sslmode=verify-full', { SSL_CERT_FILE: CA }],
      ['sslmode=require', UNTRUSTED, { PGSSLROOTCERT: OTHER }],
      ['sslmode=require', UNTRUSTED, { HOME: at('mistaken') }],
      [`sslmode=require&sslrootcert=${CA}`, CONNECTS, { PGSSLROOTCERT: OTHER }],
      [`sslmode=require&sslrootcert=${at('absent')}`, 'sslrootcert', { stricter }],
      [`sslmode=verify-ca&sslrootcert=${at('empty')}`, 'not in PEM format'],
      ['sslmode=prefer', CONNECTS, { HOME: at('mistaken') }],
      ['sslmode=verify-ca', 'needs a root certificate'],
      ['sslmode=verify-full', 'needs a root certificate'],
      ['sslmode=verify-full', CONNECTS, { PGSSLROOTCERT: CA }],
      ['sslmode=verify-full', CONNECTS, { HOME: at('trusting') }],
      ['', WRONG_HOST, { host: 'localhost', PGSSLMODE: 'verify-full', PGSSLROOTCERT: CA }],
      [`sslmode=verify-ca&sslrootcert=${CA}`, CONNECTS, { host: 'localhost' }],
      [`sslmode=verify-full&sslrootcert=${CA}&sslcrl=${at('none.crl')}`, CONNECTS],
      [`sslmode=verify-full&sslrootcert=${CA}&sslcrl=${at('revoked.crl')}`, 'revoked'],
      ['sslmode=require', 'revoked', { HOME: at('revoking') }],
      ['sslmode=require&ssl_min_protocol_version=TLSv1.3', CONNECTS],
      [
        'sslmode=require&ssl_min_protocol_version=TLSv1&ssl_max_protocol_version=TLSv1.1',
        'no secure connection',
      ],
      ['sslnegotiation=direct', 'needs sslmode=require'],
      ['sslmode=require&channel_binding=require', CONNECTS],
      ['sslmode=disable&channel_binding=require', 'channel_binding'],
      ['channel_binding=require', 'channel_binding', { user: 'writer' }],
      ['channel_binding=require', 'channel_binding', { user: READER.replace('reader', 'in_clear') }],
      ['channel_binding=require', 'channel_binding', { host: 'socket' }],
      ['channel_binding=require', 'channel_binding', { HOME: at('mistaken') }],
      ['sslmode=verify-full', CONNECTS, { host: 'socket' }],
      ['sslmode=require', 'refused the login', { user: 'certified' }],
      ['sslmode=require', CONNECTS, { user: 'certified', HOME: at('trusting') }],
      [
        'sslmode=require&sslcertmode=disable',
        'refused the login',
        { user: 'certified', HOME: at('trusting') },
      ],
      [`sslmode=require&${client}${at('locked.key')}&sslpassword=sesame`, CONNECTS, { user: 'certified' }],
      [`sslmode=require&${client}${at('open.key')}`, 'chmod 600', { user: 'certified' }],
    ],
    name: [
      [`sslmode=verify-full&sslrootcert=${CA}`, WRONG_HOST],
      [`sslmode=verify-full&sslrootcert=${CA}`, CONNECTS, { host: 'localhost' }],
    ],
    none: [
      ['', CONNECTS],
      ['', CONNECTS, { user: 'reader', HOME: at('trusting') }],
      ['', CONNECTS, { user: 'reader', PGPASSWORD: READER_PASSWORD }],
      ['', 'asks for a password', { user: 'reader' }],
      ['connect_timeout=5&keepalives=1&application_name=a&gssencmode=disable', CONNECTS],
      ['sslmode=require', NO_TLS],
      ['sslrootcert=system', NO_TLS],
      ['channel_binding=require', 'channel_binding'],
      ['', 'channel_binding', { PGCHANNELBINDING: 'require' }],
      ['', 'PGREQUIRESSL', { PGREQUIRESSL: '1' }],
      ['gssencmode=require', '"gssencmode"'],
      ['require_auth=md5', '"require_auth"'],
      ['target_session_attrs=standby', '"target_session_attrs"'],
      ['requirepeer=stranger', '"requirepeer"', { host: 'socket' }],
      ['service=absent', '"service"'],
      ['', 'PGSERVICE', { PGSERVICE: 'absent' }],
      ['ssl=true', '"ssl"'],
      ['sslmode=require&sslmode=disable', '"sslmode" is given twice'],
      ['password=x&Zq9=y', 'after the password'],
      ['hostaddr=127.0.0.1', '"hostaddr"', { stricter }],
      ['host=127.0.0.1:PORT&host=127.0.0.1:PORT', 'several hosts', { stricter }],
      ['host=127.0.0.1,127.0.0.1&port=PORT,PORT', 'several hosts', { stricter }],
      ['', 'several hosts', { host: '127.0.0.1,127.0.0.1', stricter }],
    ],
  });
});

describe('MariaDB, beside PyMySQL', () => {
  const client = `ssl_ca=${CA}&ssl_cert=${at('certified.crt')}&ssl_key=${at('certified.key')}`;
  casesOn(startMariadb, 'writer', 'ssl_ca=', {
    address: [
      ['', CONNECTS],
      [`ssl_ca=${CA}`, CONNECTS],
      [`ssl_ca=${OTHER}`, UNTRUSTED],
      [`ssl_ca=${OTHER}`, UNTRUSTED, { NODE_TLS_REJECT_UNAUTHORIZED: '0' }],
      [`ssl_ca=${OTHER}`, UNTRUSTED, { host: 'socket' }],
      [`ssl_ca=${at('empty')}`, 'not in PEM format'],
      [`ssl_ca=${at('absent')}`, 'ssl_ca cannot be read'],
      [`ssl_ca=${CA}`, WRONG_HOST, { host: 'localhost' }],
      [`ssl_ca=${CA}&ssl_check_hostname=False`, CONNECTS, { host: 'localhost' }],
      [`ssl_ca=${OTHER}&ssl_check_hostname=false`, UNTRUSTED],
      [`ssl_ca=${CA}&ssl_check_hostname=perhaps`, '"ssl_check_hostname" has a value'],
      ['ssl_verify_cert=true', UNTRUSTED],
      ['ssl_verify_cert=true', CONNECTS, { SSL_CERT_FILE: CA }],
      ['ssl_verify_cert=false', CONNECTS],
      ['ssl_verify_identity=true', UNTRUSTED],
      ['ssl_verify_identity=false', UNTRUSTED],
      ['ssl_cipher=NO-SUCH-CIPHER', 'no secure connection'],
      [`ssl_capath=${folder}`, '"ssl_capath"'],
      [`ssl_ca=${CA}`, 'refused the login', { user: 'certified' }],
      [client, CONNECTS, { user: 'certified' }],
      [client.replace('certified.key', 'other.key'), 'no secure connection', { user: 'certified' }],
    ],
    name: [
      [`ssl_ca=${CA}`, WRONG_HOST],
      [`ssl_ca=${CA}`, CONNECTS, { host: 'localhost' }],
      [`ssl_ca=${CA}`, CONNECTS, { host: 'socket' }],
    ],
    none: [
      ['charset=utf8mb4&connect_timeout=5', CONNECTS],
      [`ssl_ca=${CA}`, NO_TLS],
      [`ssl_ca=${CA}&ssl_disabled=true`, CONNECTS],
      ['ssl_check_hostname=false', NO_TLS],
      ['ssl_verify_cert=false', NO_TLS],
      ['sslmode=require', '"sslmode"'],
      ['ssl_mode=VERIFY', '"ssl_mode" has a value'],
      [`read_default_file=${at('empty')}`, '"read_default_file"', { stricter }],
    ],
  });
});
