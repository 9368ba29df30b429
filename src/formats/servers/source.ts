import { InputError, messageOf } from '../../core/errors.ts';
import type { Source } from '../optuna/stored-study.ts';
import { listStudies } from '../rdb/read-studies.ts';
import { parseServerUrl } from './url.ts';

const SERVERS = {
  postgresql: { label: 'the PostgreSQL server', driver: () => import('./postgresql.ts') },
  mysql: { label: 'the MySQL server', driver: () => import('./mysql.ts') },
};

/** By a driver's code, or by its message where it has none. */
const CAUSES: [sign: RegExp, cause: string][] = [
  [
    /ECONNREFUSED|ENOENT|EACCES/,
    'cannot be reached; check that it is running, and the host and port in the URL',
  ],
  [/ENOTFOUND|EAI_AGAIN/, "cannot be reached, because the host's name is unknown; check it in the URL"],
  [/TIME_?D?OUT|timeout|UNREACH/i, 'does not answer; check the network, and the host and port in the URL'],
  [
    /^28|ER_ACCESS_DENIED|ER_HOST_NOT|SASL|no .* user name/,
    'refused the login; check the user and the password in the URL, and that this machine may connect',
  ],
  [/3D000|ER_BAD_DB|ER_DBACCESS/, 'has no such database for this user; check its name in the URL'],
  [/42501|ER_TABLEACCESS/, "does not let this user read Optuna's tables; grant it SELECT on them"],
  [/42P01|ER_NO_SUCH_TABLE/, "lacks some of Optuna's tables; check that Optuna can load the study"],
  [
    /CERT|SSL|TLS|CRL|EPROTO|SIGNATURE|SECURE_TRANSPORT/,
    'gave no secure connection that could be trusted; check the ssl options in the URL',
  ],
  [/53300|ER_CON_COUNT|ER_TOO_MANY_USER/, 'has too many connections; try again later'],
  [
    /^57P|ECONNRESET|EPIPE|CONNECTION_LOST|SHUTDOWN|KILLED|terminated|not queryable|closed state/,
    'has closed the connection; check that it is running',
  ],
];

/** What was wrong with a secure connection, by the driver's message. */
const TLS_CAUSES: [sign: RegExp, cause: string][] = [
  [/does not match certificate/, 'its certificate is for another host; use the name that is on it'],
  [/does not support (SSL|secure)/, 'it does not offer TLS, which the ssl options ask for'],
  [/certificate has expired/, 'its certificate has expired'],
  [/certificate revoked/, 'its certificate has been revoked'],
  [
    /self.signed certificate|unable to (verify|get local issuer)/,
    "no trusted authority signed its certificate; name the authority's file with sslrootcert, or for MySQL ssl_ca",
  ],
];

/** A driver's own message is never passed on: it quotes parts of the URL, and so at times of the password. */
function failureOf(server: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const [, tlsCause] = TLS_CAUSES.find(([sign]) => sign.test(messageOf(error))) ?? [];
  if (tlsCause)
    return new InputError(`${server} gave no secure connection that could be trusted: ${tlsCause}`);
  const code = error instanceof Error && 'code' in error ? String(error.code ?? '') : '';
  const [, cause] = CAUSES.find(([sign]) => sign.test(code || messageOf(error))) ?? [];
  const unknown = `could not be read${code && ` (${code})`}; check that Optuna can load the study with this URL`;
  return new InputError(`${server} ${cause ?? unknown}`);
}

export function serverSource(text: string): Source {
  const url = parseServerUrl(text);
  const { label, driver } = SERVERS[url.dialect];
  const fail = (error: unknown): never => {
    throw failureOf(label, error);
  };
  return {
    label,
    async open() {
      const connection = await (await driver()).connect(url).catch(fail);
      const ask = (queries: string[]): ReturnType<typeof connection.ask> =>
        connection.ask(queries).catch(fail);
      return { studies: () => listStudies({ ...connection, ask }), close: connection.close };
    },
  };
}
