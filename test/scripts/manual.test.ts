import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { blocksOf, pagesIn } from '../support/manual.ts';

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));

test.each([...pagesIn('.'), ...pagesIn('docs')])('every relative link and anchor in %s resolves', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

/** The blocks that test/python/manual.test.ts leaves to the tests of the package, the library, lessons and the protocol. */
const RUN_ELSEWHERE = [
  'README.md python',
  'docs/lessons.md json',
  'docs/library.md js',
  'docs/library.md js',
  'docs/python.md json',
];

test('every code block is run by a test, or is marked as a fragment', () => {
  const others = [...pagesIn('.'), ...pagesIn('docs')].flatMap((page) =>
    blocksOf(page)
      .filter(
        ({ language, file }) =>
          dirname(page) !== 'docs' || !(file || ['python', 'sh', 'output'].includes(language)),
      )
      .map(({ language }) => `${page.replace(sep, '/')} ${language}`),
  );
  expect(others).toEqual(RUN_ELSEWHERE);
});

test('both packages have the version that heads the changelog', () => {
  expect(/^version = "(.*)"/m.exec(readFileSync('python/pyproject.toml', 'utf8'))[1]).toBe(version);
  expect(/^## (\S+)/m.exec(readFileSync('CHANGELOG.md', 'utf8'))[1]).toBe(version);
});

test('the README lists every page of the manual', () => {
  expect(linksOf('README.md').map(({ file }) => file)).toEqual(expect.arrayContaining(pagesIn('docs')));
});
