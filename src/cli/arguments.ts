import { InvalidArgumentError } from 'commander';

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** The longest delay that a timer takes is a little more. */
const MOST_SECONDS = 24 * 86_400;

export function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= MOST_SECONDS) return value;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${MOST_SECONDS}, such as 600.`);
}

/** For a flag that may be given several times. */
export const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** The names in a list with commas between. A name may itself hold a comma. */
export function namesIn(list: string, isName: (text: string) => boolean): string[] {
  return isName(list) ? [list] : list.split(',').map((name) => name.trim());
}
