// The one reader of dates. Stored experiments hold checksums of training data as it reads them, so a text that is
// a date here has to stay one, with the same value, and no other text may become one.

export interface Moment {
  /** In milliseconds since 1970. A time without a zone is counted as if it were UTC. */
  time: number;
  zoned: boolean;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DAY = /(\d{1,4}|[a-z]{3,9})([-/.]|\.? )(\d{1,2}|[a-z]{3,9})(?:[-/.]|[.,]? )(\d{1,4})/;
const CLOCK = /(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(Z|UTC|([+-])(\d\d):?(\d\d)?)?/;
const DATE = new RegExp(`^${DAY.source}(?:(?:T|,? )${CLOCK.source})?$`, 'i');

const isName = (part: string): boolean => Number.isNaN(Number(part));

function midnightOf([first, mark, second, third]: string[], dayFirst: boolean): number | undefined {
  const isYearFirst = /^\d{4}$/.test(first);
  // 1.2.3 and 1.2.30 are more likely versions.
  if (!isYearFirst && third.length !== 4 && (third.length !== 2 || (mark === '.' && first.length < 2)))
    return undefined;
  const isDayFirst = isName(second) || (!isName(first) && (dayFirst || mark === '.'));
  const [year, month, day] = isYearFirst
    ? [first, second, third]
    : isDayFirst
      ? [third, second, first]
      : [third, first, second];
  // Two digits stand for 1930 to 2029, as in a spreadsheet.
  const fullYear = year.length === 4 ? Number(year) : 1930 + ((Number(year) + 70) % 100);
  const monthIndex = isName(month) ? MONTHS.indexOf(month.slice(0, 3).toLowerCase()) : Number(month) - 1;
  const midnight = new Date(Date.UTC(fullYear, monthIndex, Number(day)));
  // A day that the month lacks has run over into the next.
  return midnight.getUTCMonth() === monthIndex ? midnight.getTime() : undefined;
}

/** `dayFirst` decides only where the text does not, as in 01/02/2024. */
export function readDate(text: unknown, dayFirst = false): Moment | undefined {
  const match = DATE.exec(String(text));
  const midnight = match ? midnightOf(match.slice(1, 5), dayFirst) : undefined;
  if (!match || midnight === undefined) return undefined;
  const [hour = 0, minute = 0, second = 0, half, zone, sign, zoneHours = 0, zoneMinutes = 0] = match.slice(5);
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const seconds = (hours * 60 + Number(minute) - offset) * 60 + Number(second);
  return { time: midnight + seconds * 1000, zoned: zone !== undefined };
}

export const isDate = (text: string): boolean => (readDate(text) ?? readDate(text, true)) !== undefined;

/**
 * Whether a column has the day first: whichever way reads more of it. Where the two ways read as many cells and
 * differ, the month comes first, and `unclear` is the index of the first cell on which they do.
 */
export function dateOrderOf(cells: readonly string[]): { dayFirst: boolean; unclear?: number } {
  let lead = 0;
  let unclear: number | undefined;
  for (const [index, cell] of cells.entries()) {
    // After a year, the month always comes first.
    if (/^\d{4}/.test(cell)) continue;
    const [byMonth, byDay] = [readDate(cell), readDate(cell, true)];
    lead += Number(byDay !== undefined) - Number(byMonth !== undefined);
    if (byDay?.time !== byMonth?.time) unclear ??= index;
  }
  return { dayFirst: lead > 0, unclear: lead === 0 ? unclear : undefined };
}
