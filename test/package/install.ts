import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';

const IGNORED = ['.git', ...readFileSync('.gitignore', 'utf8').trim().split('\n')];

// `npm run` hands its own project's settings to children, and a user's shell would have none of them.
export const shellEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package_|lifecycle_|config_((local_)?prefix|loglevel))/.test(name),
  ),
);

/** Gives the standard output. A failure shows both outputs, because tsc reports on the first. */
export function runIn(cwd: string, command: string, ...args: string[]) {
  try {
    return execFileSync(command, args, { cwd, env: shellEnvironment, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export function tarball(folder: string) {
  return join(folder, runIn('.', 'npm', 'pack', '--silent', '--pack-destination', folder).trim());
}

/** What Git ignores. Other tests write some of it meanwhile. */
const isIgnored = (path: string) => path.split(sep).some((name) => IGNORED.includes(name));

/** A new repository of the sources as they are now, committed or not, with nothing built. */
export function gitUrl(folder: string) {
  const repository = join(folder, 'repository');
  cpSync('.', repository, { recursive: true, filter: (path) => !isIgnored(path) });
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  const git = (...args) => runIn(repository, 'git', ...settings.flatMap((each) => ['-c', each]), ...args);
  git('init');
  git('add', '--all');
  git('commit', '--message', 'Sources');
  return `git+${pathToFileURL(repository)}`;
}

/** A user's new project, with the package installed in it. */
export function projectWith(source: string, folder: string) {
  const project = join(folder, 'my project');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  runIn(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source);
  return project;
}
