import { wordsOf } from '../../core/metric-names.ts';
import { dateOrderOf, isDate, type Moment, readDate } from '../dates.ts';
import type { NumberReader } from './numbers.ts';

/** As loggers name a run: 20240131-093000, or Ray Tune's 2024-01-31_09-30-00. */
const COMPACT = /^(20\d\d)(\d\d)(\d\d)[-_T](\d\d)(\d\d)(\d\d)$/;
const TIME_OF_DAY = /(?<=\d)[T _,]+(\d\d?)[:-](\d\d)(?:[:-](\d\d)(?:[.,](\d+))?)?/;
/** Seconds or milliseconds since 1970, for the years 2001 to 2033. */
const EPOCH = /^1\d{9}(\d{3})?(\.\d+)?$/;
const CLOCK = /^(?:(\d+) days?,? )?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)$/;
const AMOUNT = /(\d+(?:[.,]\d+)?) ?([a-z]+) ?/gi;

const UNITS: [name: RegExp, seconds: number][] = [
  [/^(ms|millis(econds)?)$/, 0.001],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
];

const secondsIn = (unit: string): number | undefined => UNITS.find(([name]) => name.test(unit))?.[1];

/** Writes the time of day in the usual way. With one, 1.2.24 is no version. */
const respelt = (cell: string): string =>
  cell
    .replace(COMPACT, '$1-$2-$3 $4:$5:$6')
    .replace(
      TIME_OF_DAY,
      (_, hour, minute, second = '00', fraction = '0') => ` ${hour}:${minute}:${second}.${fraction}`,
    )
    .replace(/^\d\.(?=.*:)/, '0$&');

/** A version such as 10.2.10 has neither a year in full nor a time of day. */
export const looksLikeDate = (cell: string): boolean =>
  /\d{4}|:/.test(respelt(cell)) && isDate(respelt(cell));

/** A column of times. 01/02/2024 is read only if another of its cells shows which part is the day. */
export function momentsOf(cells: readonly string[]): (Moment | undefined)[] {
  const dates = cells.map(respelt);
  const { dayFirst, unclear } = dateOrderOf(dates);
  return dates.map((cell) => {
    if (EPOCH.test(cell)) return { time: Number(cell) * (Number(cell) < 1e11 ? 1000 : 1), zoned: true };
    return unclear === undefined || /^\d{4}/.test(cell) ? readDate(cell, dayFirst) : undefined;
  });
}

/** "0 days 00:01:02.5", "1.2min" or "1h 2m 3s", in seconds. */
export function spelledDuration(cell: string): number | undefined {
  const number = (text = '0'): number => Number(text.replace(',', '.'));
  const clock = CLOCK.exec(cell);
  if (clock) return [86_400, 3600, 60, 1].reduce((sum, unit, at) => sum + unit * number(clock[at + 1]), 0);
  if (cell === '' || cell.replace(AMOUNT, '') !== '') return undefined;
  const total = [...cell.matchAll(AMOUNT)].reduce(
    (sum, [, amount, unit]) => sum + number(amount) * (secondsIn(unit.toLowerCase()) ?? Number.NaN),
    0,
  );
  return Number.isNaN(total) ? undefined : total;
}

/** A bare number is in the unit that ends the column's name, or else in seconds. */
export function durationReader(name: string, readNumber: NumberReader): NumberReader {
  const unit = secondsIn(wordsOf(name).split(' ').at(-1) ?? '') ?? 1;
  return (cell) => {
    const number = readNumber(cell);
    const seconds = number === undefined ? spelledDuration(cell) : number * unit;
    return Number.isFinite(seconds) ? seconds : undefined;
  };
}
