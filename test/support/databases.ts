import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { freePort } from '../../scripts/free-port.ts';

// Real servers of the tests' own: each in a temporary folder, on a free port of 127.0.0.1, with a database `optuna`.

/** The user `reader` may only SELECT, so a test that follows as it shows that nothing is written. */
export const READER_PASSWORD = 'Zq9@x/K?w#1:"% é&=';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const FOLDERS = [
  ...(existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : []).map(
    (version) => `${DEBIAN_POSTGRES}/${version}/bin`,
  ),
  '/usr/sbin',
];

/** Neither server runs as root, so root hands them to `nobody`. */
function home() {
  const folder = mkdtempSync(join(tmpdir(), 'parzen-db-'));
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  const owner = process.getuid() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  if (owner.uid) chownSync(folder, owner.uid, owner.gid);
  const env = { PATH: [process.env.PATH, ...FOLDERS].join(delimiter), HOME: folder, LC_ALL: 'C' };
  return { folder, options: { ...owner, cwd: folder, env, stdio: 'pipe' } };
}

async function running({ folder, options }, [command, ...args], ready, signal) {
  let child: ChildProcess;
  const server = {
    async start(...flags: string[]) {
      child = spawn(command, [...args, ...flags], options);
      let said = '';
      await new Promise((resolve, reject) => {
        child.stderr.on('data', (text) => {
          said += text;
          if (said.includes(ready)) resolve();
        });
        child.on('error', reject).on('close', () => reject(new Error(`${command} ended: ${said}`)));
      });
    },
    async stop() {
      if (child.kill(signal)) await once(child, 'close');
    },
    /** Starts it again with this certificate and key, or without TLS. Clients' certificates are checked against `ca`. */
    async restart(pems?: Record<'ca' | 'cert' | 'key', string>) {
      await server.stop();
      const flags = Object.entries(pems ?? {}).map(([part, text]) => {
        const path = join(folder, `${part}.pem`);
        writeFileSync(path, text, { mode: 0o600 });
        if (options.uid) chownSync(path, options.uid, options.gid);
        return command === 'postgres' ? `--ssl_${part}_file=${path}` : `--ssl-${part}=${path}`;
      });
      await server.start(...flags, `--ssl=${pems ? 'on' : 'off'}`);
    },
    async remove() {
      await server.stop();
      rmSync(folder, { recursive: true });
    },
  };
  await server.start();
  return server;
}

export async function startPostgres() {
  const [place, port] = [home(), await freePort()];
  const { folder, options } = place;
  execFileSync('initdb', ['-D', 'data', '-U', 'writer', '-E', 'UTF8', '--no-sync', '--auth=trust'], options);
  writeFileSync(
    join(folder, 'data/pg_hba.conf'),
    [
      'host all writer 127.0.0.1/32 trust',
      'host all in_clear 127.0.0.1/32 password',
      'hostssl all certified 127.0.0.1/32 cert',
      'host all all 127.0.0.1/32 scram-sha-256',
      'local all all scram-sha-256\n',
    ].join('\n'),
  );
  const command = ['postgres', '-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', folder, '-F'];
  const server = await running(place, command, 'ready to accept connections', 'SIGINT');
  const setUp = [
    'CREATE DATABASE optuna',
    `CREATE USER reader PASSWORD '${READER_PASSWORD}' IN ROLE pg_read_all_data`,
    `CREATE USER in_clear PASSWORD '${READER_PASSWORD}' IN ROLE pg_read_all_data`,
    'CREATE USER certified IN ROLE pg_read_all_data',
    // Settings that would spoil times and numbers, were they left to the server.
    "ALTER USER reader SET DateStyle = 'German'",
    'ALTER USER reader SET extra_float_digits = -3',
  ];
  execFileSync(
    'psql',
    ['-X', '-v', 'ON_ERROR_STOP=1', `postgresql://writer@127.0.0.1:${port}/postgres?client_encoding=UTF8`],
    {
      ...options,
      input: `${setUp.join(';')};`,
    },
  );
  return { ...server, scheme: 'postgresql+psycopg2', port, socket: `host=${folder}&port=${port}` };
}

export async function startMariadb() {
  const [place, port] = [home(), await freePort()];
  const { folder, options } = place;
  const common = [
    '--no-defaults',
    `--datadir=${folder}/data`,
    '--innodb-log-file-size=8M',
    '--skip-name-resolve',
  ];
  execFileSync(
    'mariadb-install-db',
    [...common, '--skip-test-db', '--auth-root-authentication-method=normal'],
    options,
  );
  const socket = `--socket=${folder}/socket`;
  const command = [
    'mariadbd',
    ...common,
    socket,
    '--bind-address=127.0.0.1',
    `--port=${port}`,
    '--innodb-flush-log-at-trx-commit=0',
  ];
  const server = await running(place, command, 'ready for connections', 'SIGTERM');
  const setUp = [
    'CREATE DATABASE optuna CHARACTER SET utf8mb4',
    'GRANT ALL ON optuna.* TO writer IDENTIFIED BY ""',
    `GRANT SELECT ON optuna.* TO reader IDENTIFIED BY '${READER_PASSWORD}'`,
    'GRANT SELECT ON optuna.* TO certified IDENTIFIED BY "" REQUIRE X509',
  ];
  execFileSync('mariadb', ['--no-defaults', socket, '-u', 'root', '--default-character-set=utf8mb4'], {
    ...options,
    input: setUp.join(';'),
  });
  return { ...server, scheme: 'mysql+pymysql', port, socket: `unix_socket=${folder}/socket` };
}
