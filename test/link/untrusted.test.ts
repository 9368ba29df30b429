import { deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { fromFragment, toFragment } from '../../src/formats/link/fragment.ts';
import { isLink } from '../../src/formats/link/in-messages.ts';
import { readLink } from '../../src/formats/link/read.ts';
import { linkTo } from '../../src/formats/link/write.ts';
import { openLink } from '../support/links.ts';
import { float, int } from '../support/studies.ts';
import { runFormula, widening } from './arbitraries.ts';

const study = await runFormula(widening(), 14);
study.trials[12] = { ...study.trials[12], values: [7] };
const { fragment } = await linkTo(study);
const link = `https://example.org/parzen/${fragment}`;
const zlibLink = (json) => `#v1.${deflateRawSync(json).toString('base64url')}`;
const wrapped = (between) => link.match(/.{1,72}/g).join(between);

test('the data is plain deflate and base64url, as zlib reads and writes them', () => {
  const json = inflateRawSync(Buffer.from(fragment.slice(4), 'base64url'));
  expect(JSON.parse(json)).toEqual(fromFragment(fragment));
  expect(readLink(zlibLink(json))).toEqual(readLink(fragment));
});

test('no link ends in a character that could pass for punctuation', () =>
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (title) => {
      expect(toFragment({ title })).toMatch(/[A-Za-z0-9]$/);
      expect(fromFragment(toFragment({ title }))).toEqual({ title });
    }),
    { numRuns: 500 },
  ));

describe('a link opens', () => {
  test.each([
    ['bare', fragment],
    ['in angle brackets', `<${link}>`],
    ['with a label', `<${link}|my study>`],
    ['in Markdown', `[my study](${link.replaceAll('_', '\\_')})`],
    ['in quotes', `"${link}"`],
    ['before punctuation', `${link}).`],
    ['inside a sentence', `see ${link} and tell me`],
    ['percent-encoded', encodeURIComponent(link).replaceAll('-', '%2D')],
    ['behind a mail scanner', `https://safe.example/?url=${encodeURIComponent(link)}&data=05%7C`],
    ['over several lines', `${wrapped('\r\n')}\r\n`],
    ['quoted in a reply', wrapped('\n> ')],
    ['with encoded line breaks', wrapped('%0A%20')],
    ['with invisible break marks', `\ufeff${wrapped('\u200b\u00ad')}`],
    ['with padding', `${link}==`],
  ])('%s', (_, text) => {
    expect(isLink(text)).toBe(true);
    expect(readLink(text)).toEqual(readLink(link));
  });
});

test.each(['v1.json', 'runs/study.db', '{"title":"see #v1.abc"}', 'number,value\n0,#v1.a'])(
  '%j is not taken for a link',
  (text) => expect(isLink(text)).toBe(false),
);

describe('a refusal names the cause', () => {
  test('wherever a link is cut short', () => {
    for (let length = 4; length < fragment.length - 4; length++) {
      expect(() => readLink(`${fragment.slice(0, length)}…`)).toThrow(/cut short/);
    }
  });

  const plan = (step, more = {}) => ({ version: 1, objective: { formula: '1' }, steps: [step], ...more });
  const plain = { trials: 1, space: { x: float(0, 1) } };
  const nested = '['.repeat(1e6) + ']'.repeat(1e6);
  test.each([
    ['an address alone', 'https://example.org/parzen/', /holds no experiment/],
    ['a newer link', '#v2.anything', /newer Parzen Playground/],
    ['a newer experiment', toFragment({ experiment: { version: 2, more: 1 } }), /newer Parzen Playground/],
    ['a bomb', zlibLink(Buffer.alloc(300e6, ' ')), /16 MB/],
    ['deep nesting', zlibLink(nested), /holds no experiment/],
    ['deep nesting in a title', zlibLink(`{"experiment":{"version":1,"title":${nested}}}`), /title: must be/],
    [
      'a huge grid',
      toFragment({
        experiment: plan({ sampler: { kind: 'grid' }, space: { a: int(0, 1e9), b: int(0, 1e9) } }),
      }),
      /grid has .* points/,
    ],
    [
      'too many trials over all steps',
      toFragment({ experiment: plan(plain), runs: Array(1000).fill({ replay: 100_000, carried: [] }) }),
      /100,000 trials/,
    ],
    [
      'trials of a step that is not there',
      toFragment({ experiment: plan(plain), runs: Array(2).fill({ replay: 1, carried: [] }) }),
      /no step 1/,
    ],
    [
      'a replay with nothing to replay',
      toFragment({ experiment: plan(plain, { objective: undefined }), runs: [{ replay: 1, carried: [] }] }),
      /cannot be replayed/,
    ],
    [
      '100,000 bad trials',
      toFragment({ experiment: plan(plain), runs: [{ replay: 0, carried: Array(100_000).fill({}) }] }),
      /trials\[0\]\.state/,
    ],
    [
      'millions of bad items',
      toFragment({
        experiment: plan(plain),
        runs: Array(30).fill({ replay: 0, carried: Array(100_000).fill(1) }),
      }),
      /runs\[0\]\.carried\[0\]/,
    ],
    [
      'a flood of bad parameters',
      toFragment({ experiment: plan({ space: { ...Array(300_000).fill(1) } }) }),
      /200 parameters/,
    ],
    ['a __proto__ setting', zlibLink('{"experiment":{"version":1,"__proto__":{"steps":[]}}}'), /unknown key/],
  ])('for %s', (_, text, message) => {
    expect(() => readLink(text)).toThrow(InputError);
    expect(() => readLink(text)).toThrow(message);
  });

  test('for an experiment too large to link', () => {
    expect(() => toFragment({ title: 'x'.repeat(16e6) })).toThrow(/16 MB/);
  });
});

test('a place that cannot be read still lets the experiment open', () => {
  expect(readLink(toFragment({ experiment: widening(), place: { view: 'later' } })).viewState).toEqual({
    view: 'explore',
  });
});

describe('fuzzing gives a valid experiment or a clean error', () => {
  async function opensOrRefuses(text) {
    const opened = await openLink(text).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (opened) parseExperiment(opened.experiment);
    expect(Object.keys(Object.prototype)).toEqual([]);
  }
  const fuzz = (texts, numRuns) => fc.assert(fc.asyncProperty(texts, opensOrRefuses), { numRuns });

  test('of any text', () =>
    fuzz(
      fc
        .tuple(fc.constantFrom('', '#v1.', '%23v1.%'), fc.string({ unit: 'binary' }))
        .map((parts) => parts.join('')),
      1000,
    ));

  test('of any bytes', () =>
    fuzz(
      fc
        .uint8Array({ maxLength: 300, size: 'max' })
        .map((bytes) => `#v1.${Buffer.from(bytes).toString('base64url')}`),
      700,
    ));

  test('of a link with one character changed', () =>
    fuzz(
      fc
        .tuple(fc.nat(fragment.length - 1), fc.constantFrom(...'Aa0-_zQ9'))
        .map(([at, letter]) => [...fragment].with(at, letter).join('')),
      700,
    ));

  test('of a payload with one value replaced or added', () => {
    const pathsIn = (value) =>
      typeof value === 'object' && value
        ? [
            ['__proto__'],
            ...Object.keys(value).flatMap((key) => [
              [key],
              ...pathsIn(value[key]).map((path) => [key, ...path]),
            ]),
          ]
        : [];
    const replaced = (value, [key, ...rest], by) => {
      const item = rest.length > 0 ? replaced(value[key], rest, by) : by;
      return Array.isArray(value) ? value.toSpliced(Number(key) || 0, 1, item) : { ...value, [key]: item };
    };
    const payload = fromFragment(fragment);
    const paths = pathsIn(payload);
    const values = fc.oneof(
      fc.jsonValue(),
      fc.constantFrom(0, 1, -1, 20, 1e308, 5e-324, 'NaN', undefined, { polluted: 1 }),
    );
    return fuzz(
      fc
        .tuple(fc.constantFrom(...paths), values)
        .map(([path, by]) => toFragment(replaced(payload, path, by))),
      4000,
    );
  });
});
