// Builds the site, the command and the library, unless dist/ is already what these sources give.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PARTS = ['site', 'standalone', 'cli', 'library'];
const STAMP = 'dist/fingerprint';

// The outputs count too, because each part can be built or deleted by itself.
const FOLDERS = [
  'src',
  'public',
  'scripts',
  'examples',
  'notices',
  'python/src/parzen_playground/handouts',
  'dist',
];

function fingerprint(): string {
  const inFolders = FOLDERS.filter((folder) => existsSync(folder)).flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  const atTop = readdirSync('.').filter((file) => /\.(ts|json|html)$|^LICENSE$|^THIRD-PARTY/.test(file));
  // Python leaves bytecode among these, and a build on its account would take dist/ from under running tests.
  const counts = (file: string) => file !== join(STAMP) && !file.includes('__pycache__');
  const hash = createHash('sha256');
  for (const file of [...atTop, ...inFolders].filter(counts).sort()) {
    if (statSync(file).isFile()) hash.update(`${file}\0`).update(readFileSync(file));
  }
  return hash.digest('hex');
}

if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint()) {
  console.error('The build in dist/ is up to date.');
} else {
  // `npm pack` builds too, and scripts read its standard output for the name of the tarball.
  for (const part of PARTS) {
    console.error(`Building: ${part}`);
    execSync(`npm run --silent build:${part}`, { stdio: ['ignore', 2, 2] });
  }
  writeFileSync(STAMP, fingerprint());
}
