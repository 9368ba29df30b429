import { closestName } from '../../objectives/formula/spelling.ts';

/**
 * What a lesson can ask about the learner's run. A check compares facts, and text quotes them in braces.
 * Some are about one parameter or one variant, whose name follows a colon: `{high:x}`.
 */
export const FACT_NAMES = {
  study: [
    'trials',
    'stepTrials',
    'best',
    'bestBefore',
    'bestFirst',
    'improved',
    'typical',
    'infeasible',
    'crowding',
    'sampler',
    'liar',
    'pruned',
    'epochs',
  ],
  range: ['low', 'high', 'bestAt', 'least', 'most', 'beyond'],
  decision: [
    'trial',
    'used',
    'outOfRange',
    'good',
    'rest',
    'gamma',
    'candidates',
    'moves',
    'restarts',
    'summit',
    'generations',
    'elongation',
    'cut',
    'gain',
  ],
  curve: [
    'next',
    'peak',
    'ratioPeak',
    'modelled',
    'narrowest',
    'widest',
    'goodWidth',
    'expectedPeak',
    'gpNext',
  ],
  rungs: ['firstRung', 'survives', 'saved'],
  screen: ['phase', 'layer', 'parameter'],
  variants: ['tried'],
  hunt: ['clicks', 'yours', 'found', 'beaten'],
  guess: ['guess', 'winner', 'likeliest'],
  race: ['seeds', 'wins', 'median'],
  reveal: ['revealed'],
  reruns: ['rerunMean', 'rerunsWorse'],
  'held-out': ['validation', 'heldOut', 'betterHeldOut', 'firstGap'],
  findings: ['findings'],
} as const;

export type FactName<Kind extends keyof typeof FACT_NAMES> = (typeof FACT_NAMES)[Kind][number];

export type Fact = number | string | boolean;

/** By full name, such as `high:x`. One that does not apply just now is missing. */
export type Facts = ReadonlyMap<string, Fact>;

type KnownName = FactName<keyof typeof FACT_NAMES>;

export type FactEntry = [KnownName | `${KnownName}:${string}`, Fact | undefined];

/** Leaves out those that do not apply. */
export function known(entries: FactEntry[]): Facts {
  return new Map(entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}

export function splitFact(fact: string): { name: string; about?: string } {
  const colon = fact.indexOf(':');
  return colon < 0 ? { name: fact } : { name: fact.slice(0, colon), about: fact.slice(colon + 1) };
}

const KINDS = new Map<string, string>(
  Object.entries(FACT_NAMES).flatMap(([kind, names]) => names.map((name) => [name, kind] as const)),
);

export const kindOfFact = (fact: string): string | undefined => KINDS.get(splitFact(fact).name);

export const isFactName = (fact: string): boolean => kindOfFact(fact) !== undefined;

const OF_VARIANT = ['found', 'beaten', 'wins', 'median'];

/** These kinds of fact come from the panel or control of the same name. */
const SOURCES = new Map([
  ['hunt', 'panels'],
  ['guess', 'panels'],
  ['race', 'panels'],
  ['rungs', 'panels'],
  ['reruns', 'panels'],
  ['held-out', 'panels'],
  ['findings', 'panels'],
  ['variants', 'controls'],
  ['reveal', 'keys'],
]);

/** The names that a stage has. */
export interface Scope {
  parameters: string[];
  variants: string[];
  /** Its panels and controls. */
  shown: string[];
}

/** By spelling, or else the longest that `name` begins with, as `best` for `bestValue`. */
function nearestFact(name: string): string | undefined {
  const names = [...KINDS.keys()].sort((a, b) => b.length - a.length);
  return closestName(name, names) ?? names.find((known) => name.startsWith(known));
}

/** Why `fact` could never be known in a stage, if so. */
export function factProblem(fact: string, { parameters, variants, shown }: Scope): string | undefined {
  const { name, about } = splitFact(fact);
  const kind = KINDS.get(name);
  if (!kind) {
    const meant = nearestFact(name);
    const fix = meant ? `did you mean "${meant}"?` : 'the manual’s page on lessons lists them.';
    return `there is no fact "${name}"; ${fix} For a plain brace, write two`;
  }
  if (SOURCES.has(kind) && !shown.includes(kind))
    return `"${name}" needs "${kind}"; add it to the stage's ${SOURCES.get(kind)}`;
  const ofVariant = OF_VARIANT.includes(name);
  if (!ofVariant && kind !== 'range' && kind !== 'curve')
    return about === undefined ? undefined : `"${name}" takes nothing after it; remove ":${about}"`;
  const [noun, known] = ofVariant ? ['variant', variants] : ['parameter', parameters];
  if (about !== undefined && known.includes(about)) return undefined;
  const meant = closestName(about ?? '', known);
  const fix = (meant ? [meant] : known).map((option) => `"${name}:${option}"`).join(' or ');
  return `"${name}" is about a ${noun} of this stage; ${fix ? `write ${fix}` : `add a ${noun} first`}`;
}

export interface Condition {
  fact: string;
  is?: Fact;
  atLeast?: number;
  atMost?: number;
}

/** With nothing to compare it to, the fact only has to exist. */
export function holds({ fact, is, atLeast, atMost }: Condition, facts: Facts): boolean {
  const value = facts.get(fact);
  if (value === undefined || (is !== undefined && value !== is)) return false;
  if (typeof value !== 'number') return atLeast === undefined && atMost === undefined;
  return value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
}
