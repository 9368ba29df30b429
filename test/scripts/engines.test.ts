import { readFileSync } from 'node:fs';
import semver from 'semver';
import { expect, test } from 'vitest';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { engines } = read('package.json');

test('every locked dependency supports every version of Node.js that we declare', () => {
  // An optional package is a binary for one system, or a stand-in for one.
  const unsupported = Object.entries(read('package-lock.json').packages).filter(
    ([, locked]) => !locked.optional && !semver.subset(engines.node, locked.engines?.node ?? '*'),
  );
  expect(unsupported.map(([path, locked]) => `${path} ${locked.engines.node}`)).toEqual([]);
});
