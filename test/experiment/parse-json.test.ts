import { expect, test } from 'vitest';
import { parseJson } from '../../src/experiment/file.ts';

test.each([
  ['{"values": [Infinity]}', /in quotes/],
  ['{"values": [1, -Infinity]}', /in quotes/],
  ['{"value": NaN}', /in quotes/],
  ['{"values": ["NaN"],}', /comma after the last item/],
])('names the fix for %s', (text, fix) => {
  expect(() => parseJson(text)).toThrow(fix);
});
