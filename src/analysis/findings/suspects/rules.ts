// Each rule looks at one tuned setting. What they know of the libraries is in core/space/library-rules.ts.

import { exactText, formatNumber, formatValue, listed, roundSize } from '../../../core/format.ts';
import { mean, tidy } from '../../../core/maths.ts';
import { own } from '../../../core/records.ts';
import { latticeOf, nearestIn } from '../../../core/space/lattice.ts';
import { type Accepted, endsOf } from '../../../core/space/library-limits.ts';
import {
  type Dependence,
  GREEK_MAGNITUDES,
  type Library,
  MAGNITUDES,
} from '../../../core/space/library-rules.ts';
import {
  contains,
  extremesOf,
  isGuessed,
  type NumericParameter,
  type Parameter,
  type Params,
  type Side,
  spacingOf,
  type Value,
} from '../../../core/space/parameter.ts';
import { outwardsOf } from '../../../core/space/reach.ts';
import { isFloat, numberOf, plainValue } from '../../../core/space/value.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { shareOf } from '../../statistics.ts';
import type { Fix, SuspectRule } from '../finding.ts';
import { intervalText, rangeFix } from '../proposals.ts';
import { isAmong, namesIn, partnerOf, type Setting, signsInCode } from './settings.ts';

export interface Suspicion {
  rule: SuspectRule;
  message: string;
  mend?: Fix;
  /** Whether the mistake shows in a trial with these values. By default it does in all. */
  shows?(params: Params): boolean;
  /** The other parameter that the fix relies on. */
  partner?: string;
}

export interface Case {
  setting: Setting;
  all: readonly Setting[];
  trials: readonly Trial[];
  /** The library to go by, and the names of all that the setting may belong to. */
  library: Library;
  who: string;
}

export type Rule = (found: Case) => Suspicion | undefined;

const either = (values: readonly Value[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(values.map((value) => formatValue(value)));

const valueGiven = ({ name, range }: Setting, params: Params): Value | undefined =>
  Object.hasOwn(params, name) || range.type !== 'categorical' ? own(params, name) : range.choices[0];

export function linearScale({ name, key, range }: Setting, isInLibrary: boolean): Suspicion | undefined {
  // A table does not say which scale its values were drawn on.
  if (range.type === 'categorical' || range.log || range.low <= 0 || range.around || range.guessed) return;
  const { step, typedHigh, ...continuous } = range;
  const { low, high } = range;
  const { names, inLibrary, elsewhere } = GREEK_MAGNITUDES;
  const isShare = high >= 0.9 && high < 1;
  const greek = namesIn(names).includes(key) && !isShare ? (isInLibrary ? inLibrary : elsewhere) : Infinity;
  const ratio = MAGNITUDES.find(([, some]) => namesIn(some).includes(key))?.[0] ?? greek;
  if (tidy(high / low) < ratio) return;
  const label = step === undefined ? 'Use a log scale' : 'Use a log scale, without the step';
  return {
    rule: 'linear-scale',
    message: `${name} runs from ${intervalText([low, high])} on a linear scale, so 9 in 10 random draws lie above ${formatNumber(high / 10)}, and its small values are hardly tried.`,
    mend: rangeFix(label, range, { ...continuous, high: typedHigh ?? high, log: true }),
  };
}

function stopTuning({ name, range }: Setting): Fix {
  return { label: `Stop tuning ${name}`, hold: Object.fromEntries([[name, extremesOf(range)[0]]]) };
}

const twoNames: Rule = ({ setting, all, library, who }) => {
  const names = library.aliases.map(namesIn).find(([, ...others]) => others.includes(setting.key));
  const main = names && partnerOf(setting, names[0], all);
  if (!main) return;
  return {
    rule: 'two-names',
    message: `${setting.name} and ${main.name} are two names of one setting in ${who}. Only ${main.name} counts, so tuning ${setting.name} does nothing.`,
    mend: stopTuning(setting),
  };
};

/** The code may set the other where we cannot see it, so this is said only where that is unlikely, and with a doubt. */
function withoutPartner({ setting, all, who }: Case, dependence: Dependence): string | undefined {
  const { on, needs, isOffByDefault, turnedOnBy } = dependence;
  const code = setting.use?.blocks.at(-1) ?? '';
  const isMentioned =
    all.some((other) => isAmong(on, other)) || namesIn(on).some((key) => code.includes(key));
  const isModelSeen = signsInCode(setting).length > 0;
  if (!isOffByDefault || isMentioned || !(turnedOnBy || isModelSeen)) return;
  // Elsewhere in scikit-learn, the same names belong to models that have no such switch.
  if (!turnedOnBy && /Polynomial|Spline|ElasticNet|LogisticRegression/.test(code)) return;
  const doubt = setting.use
    ? 'the pasted code does not set it'
    : 'it is not among the parameters, so check that your code sets it';
  return `${setting.name} does nothing in ${who} unless ${partnerKey(setting, dependence)} is ${needs[0]}. That is not its default, and ${doubt}.`;
}

/** `subsample` goes with `subsample_freq`, as the names are listed in the same order. */
function partnerKey({ key }: Setting, { settings, on, turnedOnBy }: Dependence): string {
  return namesIn(on)[turnedOnBy ? namesIn(settings).indexOf(key) : 0];
}

function turnOn(setting: Setting, dependence: Dependence, partner?: Setting): Fix {
  const { name, key, range } = setting;
  if (!dependence.turnedOnBy) return stopTuning(setting);
  const { low, high } = dependence.turnedOnBy;
  const wanted = partnerKey(setting, dependence);
  const other = partner?.name ?? (name.includes(key) ? name.replace(key, wanted) : wanted);
  return {
    label: `Tune ${other} from ${intervalText([low, high])}`,
    declare: Object.fromEntries([
      [other, { ...dependence.turnedOnBy, ...(range.when && { when: range.when }) }],
    ]),
    caution: partner ? undefined : `Your code has to pass ${other} on to the model.`,
  };
}

function dependent(found: Case, dependence: Dependence): Suspicion | undefined {
  const { setting, all, trials, who } = found;
  const { name, range } = setting;
  const partner = partnerOf(setting, dependence.on, all);
  if (!partner) {
    const message = withoutPartner(found, dependence);
    return message ? { rule: 'likely-ignored', message, mend: turnOn(setting, dependence) } : undefined;
  }
  const isIgnoring = (value: Value | undefined): boolean =>
    value !== undefined && dependence.ignoredWith.includes(plainValue(value));
  const values = [...new Set(extremesOf(partner.range))];
  const [ignoring, working] = [values.filter(isIgnoring), values.filter((value) => !isIgnoring(value))];
  const opening = `${name} does nothing in ${who} unless ${partner.name} is ${dependence.needs[0]}`;
  const isAll = latticeOf(partner.range)?.size === ignoring.length;
  if (isAll) {
    const message = `${opening}, and here it is always ${either(ignoring)}.`;
    return { rule: 'ignored', message, mend: turnOn(setting, dependence, partner) };
  }
  // A number that can be 0 is a switch that the user meant to tune.
  if (ignoring.length === 0 || !partner.isTuned || !dependence.isOffByDefault || dependence.turnedOnBy)
    return;
  const shows = (params: Params): boolean => isIgnoring(own(params, partner.name));
  // An import may not show a condition that the user's code has gained since.
  const latest = trials.findLast(({ params }) => shows(params));
  if (latest && !Object.hasOwn(latest.params, name)) return;
  return {
    rule: 'conditional',
    message: `${opening}, but it is also tuned when that is ${either(ignoring)}.`,
    mend: {
      label: `Tune it only when ${partner.name} is ${either(working)}`,
      range: { ...range, when: { ...range.when, ...Object.fromEntries([[partner.name, working]]) } },
    },
    shows,
  };
}

const voided: Rule = (found) => {
  const dependence = found.library.dependences.find(({ settings }) => isAmong(settings, found.setting));
  return dependence && dependent(found, dependence);
};

/** A tree this deep has more leaves than any library allows. */
const ENDLESS_DEPTH = 32;
/** How often the depth has to override the leaves for that to be worth a word, and how many trials can show it. */
const OFTEN = 0.3;
const ENOUGH_TRIALS = 20;

/** None, 0 and -1 all mean no limit. */
function mostLeaves(depth: Value | undefined): number {
  const levels = numberOf(depth) ?? 0;
  return levels > 0 && levels < ENDLESS_DEPTH ? 1 << Math.min(levels, 30) : Infinity;
}

/** The share of random draws from `range` that are at least `least`. */
function shareFrom(range: Parameter, least: number): number {
  if (range.type === 'categorical')
    return mean(range.choices.map((one) => Number(Number(numberOf(one)) >= least)));
  if (least > range.high) return 0;
  return least <= range.low
    ? 1
    : 1 - shareOf({ ...range, low: range.low - 0.5, high: range.high + 0.5 }, least - 0.5);
}

/** From below the smallest cap to the largest. On a log scale, each depth gets its share of the values. */
function leavesFix(range: Parameter, least: number, most: number): Fix | undefined {
  if (range.type === 'categorical') return withoutChoices(range, (choice) => Number(numberOf(choice)) > most);
  const { step: _step, typedHigh: _typed, ...plain } = range;
  const low = range.low < least ? Math.max(range.low, 2) : Math.max(least / 2, 2);
  const changed = {
    ...(least < most ? { ...plain, log: true } : range),
    low,
    high: Math.min(range.high, most),
  };
  return rangeFix(
    `Search ${intervalText([low, changed.high])}${changed.log ? ' on a log scale' : ''}`,
    range,
    changed,
  );
}

const tooManyLeaves: Rule = ({ setting, all, trials, library }) => {
  const { name, range, use } = setting;
  const depth = isAmong(library.leaves, setting) && partnerOf(setting, 'max_depth', all);
  const depths = depth && latticeOf(depth.range);
  if (!depth || !depths || depth.range.moving || use?.isHandled || depth.use?.isHandled) return;
  const caps = Array.from({ length: Math.min(depths.size, 1000) }, (_, index) =>
    mostLeaves(depths.at(index)),
  );
  const [least, most] = [Math.min(...caps), Math.max(...caps)];
  const shows = (params: Params): boolean =>
    Number(numberOf(own(params, name))) >= mostLeaves(valueGiven(depth, params));
  const tried = trials.filter(
    ({ params }) => contains(range, own(params, name)) && contains(depth.range, valueGiven(depth, params)),
  );
  const isTried = tried.length >= ENOUGH_TRIALS;
  const share = mean(
    isTried ? tried.map(({ params }) => Number(shows(params))) : caps.map((cap) => shareFrom(range, cap)),
  );
  const isBeyond = shareFrom(range, most + 1) > 0 && !isGuessed(range);
  const mend = leavesFix(range, least, most);
  // Only LightGBM's trees are sized by their leaves. Elsewhere the limit is meant to bind only now and then.
  if (!isBeyond && !(share >= OFTEN && mend && depth.isTuned && setting.key === 'num_leaves')) return;
  const cap =
    most < Infinity ? `is ${[...new Set([least, most])].join(' to ')}` : `can be as few as ${least}`;
  return {
    rule: 'too-many-leaves',
    message: `A tree has at most 2^${depth.name} leaves, which here ${cap}. So ${name} limits nothing in ${Math.round(100 * share)}% of ${isTried ? 'its trials' : 'random draws'}${isBeyond ? `, and no value above ${most} ever does` : ''}.`,
    mend,
    shows,
    partner: depth.name,
  };
};

function withoutChoices(
  range: Parameter,
  isOut: (choice: Value) => boolean,
  instead?: Value,
): Fix | undefined {
  if (range.type !== 'categorical') return undefined;
  const [out, kept] = [range.choices.filter(isOut), range.choices.filter((choice) => !isOut(choice))];
  if (out.length === 0 || (kept.length === 0 && instead === undefined)) return undefined;
  return kept.length > 0
    ? { label: `Remove ${listed(out.map(exactText))}`, range: { ...range, choices: kept } }
    : { label: `Use ${exactText(instead ?? null)}`, range: { ...range, choices: [instead ?? null] } };
}

function isPast(value: number, accepted: Accepted, side: Side): boolean {
  const end = accepted[side];
  return end !== undefined && (outwardsOf(side) * (value - end.at) > 0 || (end.open && value === end.at));
}

const isOutside = (value: number, accepted: Accepted): boolean =>
  isPast(value, accepted, 'low') || isPast(value, accepted, 'high');

function acceptedBy({ accepts }: Library, setting: Setting, type: NumericParameter['type']): Accepted {
  const row = accepts.find(([, names, only = type]) => only === type && isAmong(names, setting));
  return row ? endsOf(row[0]) : {};
}

/** The range with each refused bound moved to the nearest value that is accepted, or else to a round one. */
function accepting(range: NumericParameter, accepted: Accepted): NumericParameter {
  const step = spacingOf(range);
  const moved = (side: Side): number => {
    const end = accepted[side];
    if (!end || !isPast(range[side], accepted, side)) return range[side];
    if (step === undefined && !end.open) return end.at;
    if (step === undefined) return side === 'high' ? end.at * 0.99 : roundSize(Math.min(range.high, 1) / 10);
    const nearest = Number(nearestIn(range, end.at));
    return isPast(nearest, accepted, side) ? tidy(nearest - outwardsOf(side) * step) : nearest;
  };
  return { ...range, low: moved('low'), high: moved('high') };
}

function refusedRange({ setting, library, who }: Case, range: NumericParameter): Suspicion | undefined {
  const { name, use } = setting;
  if (range.type === 'float' && isAmong(library.whole, setting) && range.low >= 1) {
    const { step, typedHigh: _typed, ...plain } = range;
    const [low, high] = [Math.ceil(range.low), Math.floor(range.high)];
    return {
      rule: 'refused',
      message: `${name} is a float here, and only an int is accepted by ${who}${use ? '' : ': check that your code converts it'}.`,
      mend: rangeFix('Make it an int', range, {
        ...plain,
        type: 'int',
        low,
        high,
        ...(Number.isInteger(step) && { step }),
      }),
    };
  }
  const accepted = acceptedBy(library, setting, range.type);
  const side = (['high', 'low'] as const).find((one) => isPast(range[one], accepted, one));
  const end = side && accepted[side];
  const isWholly = isPast(range.low, accepted, 'high') || isPast(range.high, accepted, 'low');
  // By its name alone, such a range is more likely an exponent or a percentage than a mistake.
  if (!side || !end || (!use && (isWholly || range.low < -1))) return;
  const changed = accepting(range, accepted);
  const beyond = `${end.open ? `of ${end.at} or` : ''} ${side === 'low' ? 'below' : 'above'} ${end.open ? '' : end.at}`;
  return {
    rule: 'refused',
    message: `${name} ${side === 'low' ? 'starts at' : 'goes up to'} ${formatNumber(range[side])}, but values ${beyond.trim()} are refused by ${who}.`,
    mend: isWholly
      ? undefined
      : rangeFix(`Search ${intervalText([changed.low, changed.high])}`, range, changed),
    shows: (params) => isOutside(Number(own(params, name)), accepted),
  };
}

const refusedValues: Rule = (found) => {
  const { setting, library, who } = found;
  const { name, key, range, use } = setting;
  if (use?.isHandled || isGuessed(range)) return;
  if (range.type !== 'categorical') return refusedRange(found, range);
  const isRemoved = (choice: Value): boolean =>
    own(library.removed, key)?.some((one) => one === choice) ?? false;
  const isOut = (choice: Value = null): boolean =>
    isRemoved(choice) ||
    isOutside(Number(numberOf(choice)), acceptedBy(library, setting, isFloat(choice) ? 'float' : 'int'));
  const out = range.choices.filter(isOut);
  if (out.length === 0) return;
  return {
    rule: 'refused',
    message: `${name} can be ${out.map(exactText).join(' or ')}, which is refused by ${out.some(isRemoved) ? 'current versions of ' : ''}${who}.`,
    mend: withoutChoices(range, isOut),
    shows: (params) => isOut(own(params, name)),
  };
};

const refusedTogether: Rule = ({ setting, all, trials, library, who }) => {
  const { name, range, use } = setting;
  if (range.type !== 'categorical' || use?.isHandled) return;
  const clashes = library.clashes.flatMap((clash) => {
    const choices = isAmong(clash.setting, setting)
      ? range.choices.filter((one) => clash.choices.includes(one))
      : [];
    const others = Object.entries(clash.with).map(([names, values]) => {
      const other = partnerOf(setting, names, all);
      const isIn = (value?: Value): boolean =>
        values === 'set' ? Number(numberOf(value)) > 0 : value !== undefined && values.includes(value);
      const met = other && !other.use?.isHandled ? extremesOf(other.range).filter(isIn) : [];
      if (!other || met.length === 0) return undefined;
      const words = values === 'set' ? other.name : `${other.name} ${either(met)}`;
      return { words, holds: (params: Params) => isIn(valueGiven(other, params)) };
    });
    if (choices.length === 0 || !others.every((other) => other !== undefined)) return [];
    const words = `${name} ${either(choices)} together with ${listed(others.map((other) => other.words))}`;
    const shows = (params: Params): boolean =>
      choices.some((one) => one === own(params, name)) && others.every(({ holds }) => holds(params));
    return [{ ...clash, words, shows }];
  });
  const shows = (params: Params): boolean => clashes.some((clash) => clash.shows(params));
  // A list of grids has all these choices, and never these pairs.
  const isAvoided = trials.length >= ENOUGH_TRIALS && !trials.some(({ params }) => shows(params));
  if (clashes.length === 0 || isAvoided) return;
  return {
    rule: 'refused',
    message: `Some trials will fail, because ${who} refuses ${clashes.map(({ words }) => words).join(', and ')}.`,
    mend: withoutChoices(
      range,
      (one) => clashes.some(({ choices }) => choices.includes(one)),
      clashes[0].instead,
    ),
    shows,
  };
};

/** The gravest comes first. */
export const LIBRARY_RULES = [refusedValues, refusedTogether, twoNames, voided, tooManyLeaves];
