// What a user pastes into their own Optuna code, to go on there with the changes made here.

import carryOverSource from '../../../python/src/parzen_playground/handouts/carry_over.py?raw';
import exactChoices from '../../../python/src/parzen_playground/handouts/exact_choices.py?raw';
import finishPruned from '../../../python/src/parzen_playground/handouts/finish_pruned.py?raw';
import { counted } from '../../core/format.ts';
import {
  extremesOf,
  idleValueOf,
  isGuessed,
  type Limits,
  type Parameter,
  type Params,
  type Value,
} from '../../core/space/parameter.ts';
import { SIDES } from '../../core/space/reach.ts';
import { numberOf, sequenceValue, structureOf } from '../../core/space/value.ts';
import { latestDeclarations, withinAll } from '../../core/steps/holding.ts';
import { withFloats } from '../../core/study/floats.ts';
import { isWaiting, prunedOriginal } from '../../core/study/trial.ts';
import { COPY } from '../../experiment/carried-over.ts';
import {
  type ChangesAhead,
  changesAhead,
  type NewCondition,
  type RangeChange,
} from '../../experiment/changes-ahead.ts';
import { type Experiment, isFromScikitLearn } from '../../experiment/experiment.ts';
import { wasTriedBeyond } from '../../experiment/tried-beyond.ts';
import { withoutStoragePasswords } from '../passwords.ts';
import { indented, keywords, literal, shortDigest, suggestCall } from './literals.ts';
import { adaptorArgument, prunerCall } from './samplers.ts';
import { gridSnippets } from './search-grid.ts';

export interface Snippet {
  kind: 'lines' | 'conditions' | 'pruner' | 'history';
  title: string;
  /** Where it goes. Fixed words, without any of the user's. */
  instruction: string;
  code: string;
}

export interface CarryOver {
  snippets: Snippet[];
  /** Each is one line of ASCII, so that it can be a comment. */
  notes: string[];
}

/** The keywords of `parzen_carry_over`, and whether `parzen_exact_choices` has to be called first. */
interface CarryOverCall {
  ranges: Record<string, object>;
  mark: string;
  idle: string[];
  cuts: [string, Limits][];
  tests: Params[];
  source: string;
  hasAwkwardChoices: boolean;
}

function listsAsTuples(value: Value): Value {
  const structure = structureOf(value);
  return structure && 'items' in structure
    ? sequenceValue('tuple', structure.items.map(listsAsTuples))
    : value;
}

/** A storage holds a tuple as a list, so only lists in an imported range say nothing. Tuples are the likelier. */
function withTuples(change: RangeChange): RangeChange {
  const choicesOf = (range?: Parameter): Value[] => (range?.type === 'categorical' ? range.choices : []);
  const kinds = choicesOf(change.before).map((choice) => structureOf(choice)?.kind);
  if (!change.before || !kinds.includes('list') || kinds.includes('tuple')) return change;
  const [before, after] = [change.before, change.after].map((range) =>
    range.type === 'categorical' ? { ...range, choices: range.choices.map(listsAsTuples) } : range,
  );
  return { ...change, before, after };
}

function suggestionLine(change: RangeChange, isImported: boolean): string {
  const shown = isImported ? withTuples(change) : change;
  const { name, before, after } = shown;
  const remarks = [
    !before && 'new',
    isGuessed(before) && 'as guessed from the values: check both bounds',
    shown !== change && 'or lists, which a storage does not tell from tuples',
  ];
  return suggestCall(
    name,
    after,
    before,
    remarks.filter((remark) => remark !== false),
  );
}

/** Asking for a parent again gives the same value, wherever the objective asks for it first. */
function conditionLine({ name, range, parents }: NewCondition): string {
  const call = (one: { name: string; range: Parameter }): string =>
    suggestCall(one.name, one.range, undefined, []);
  const tests = parents.map((parent) => `${call(parent)} in ${literal(parent.values)}`);
  return `(${call({ name, range })} if ${tests.join(' and ')} else ${literal(extremesOf(range)[0])})`;
}

const isIdle = ({ after }: RangeChange): boolean => idleValueOf(after) !== undefined;

/** The bounds beyond which this copy, or an earlier one, leaves trials behind. */
function cutsOf({ steps, trials }: Experiment, { ranges }: ChangesAhead): [string, Limits][] {
  return [...latestDeclarations(steps, steps.length - 1)].flatMap(([name, range]): [string, Limits][] => {
    if (range.type === 'categorical' || range.idle) return [];
    const tried = ranges.some((change) => change.name === name) ? trials : [];
    const [min, max] = SIDES.map((side, end) =>
      wasTriedBeyond(tried, name, range, side) || range.limits?.[end] === range[side] ? range[side] : null,
    );
    return min === null && max === null ? [] : [[name, [min, max]]];
  });
}

/** Whether Optuna, left to itself, would mistake one of these choices for another or refuse it. */
function hasAwkwardChoices(range: Parameter): boolean {
  if (range.type !== 'categorical') return false;
  const asCompared = range.choices.map((choice) =>
    typeof choice === 'boolean' ? Number(choice) : (numberOf(choice) ?? choice),
  );
  const hasSequence = range.choices.some((choice) => 'items' in (structureOf(choice) ?? {}));
  return hasSequence || new Set(asCompared).size < asCompared.length;
}

/** The range with only what Optuna's distributions take. It is data, since the user's code may not name `optuna`. */
function rangeData(range: Parameter): object {
  if (range.type === 'categorical') return { type: range.type, choices: range.choices };
  const { type, low, high, log, step } = range;
  return { type, low, high, ...(log && { log }), ...(step !== undefined && { step }) };
}

const isInOptuna = ({ steps, trials }: Experiment): boolean =>
  trials.every((trial) => isWaiting(trial) || steps[trial.step].ended === 'imported');

const rangeLine = ([name, range]: [string, object]): string => `${literal(name)}: ${literal(range)},`;

/** Undefined if there is nothing to carry over or to queue. */
export function carryOverCall(experiment: Experiment): CarryOverCall | undefined {
  const { title = '', steps, trials } = experiment;
  const changes = changesAhead(experiment);
  const ranges = changes.ranges.map(({ name, after }): [string, object] => [name, rangeData(after)]);
  if (!isInOptuna(experiment) || ranges.length + changes.tests.length === 0) return undefined;
  // After an earlier fix, the user may put this code in place of that one's, or below it.
  const source = COPY.test(title) ? title : '';
  const idle = changes.ranges.filter(isIdle).map(({ name }) => name);
  // The name depends on the change alone, so it stays while trials arrive.
  const change = [source !== '' && literal(source), ranges.map(rangeLine).toSorted(), idle.toSorted()];
  return {
    ranges: Object.fromEntries(ranges),
    mark: ranges.length > 0 ? `fixed-${shortDigest(literal(change))}` : '',
    idle,
    cuts: ranges.length > 0 ? cutsOf(experiment, changes) : [],
    tests: trials.filter(isWaiting).map(({ params, step }) => withFloats(params, steps, step)),
    source,
    hasAwkwardChoices: [...latestDeclarations(steps, steps.length - 1).values()].some(hasAwkwardChoices),
  };
}

/** Python's definitions, without the imports that only their annotations need. */
const definitionsIn = (source: string): string => `${source.slice(source.indexOf('def '))}\n`;

export const FINISH_PRUNED = definitionsIn(finishPruned);

/** Whether a waiting trial repeats a pruned one, and so must be kept from the pruner. */
export const finishesPruned = ({ trials }: Experiment): boolean =>
  trials.some((trial) => isWaiting(trial) && prunedOriginal(trials, trial));

function prunerSnippet(experiment: Experiment, { pruner }: ChangesAhead): Snippet[] {
  const finishes = finishesPruned(experiment);
  if (!pruner && !finishes) return [];
  const effects = [pruner && 'sets the pruner', finishes && 'lets the tests run to their end'];
  const lines = [
    finishes && FINISH_PRUNED,
    // Within a function, `import optuna` would hide the user's own import from the lines above.
    pruner && `import optuna as parzen_optuna\n\nstudy.pruner = parzen_${prunerCall(pruner)}`,
    finishes && 'parzen_finish_pruned(study.pruner)',
  ];
  return [
    {
      kind: 'pruner',
      title: 'Code for the pruner',
      instruction: `Paste this before study.optimize(...), in every worker. It ${effects.filter(Boolean).join(', and ')}.`,
      code: lines.filter(Boolean).join('\n'),
    },
  ];
}

function historySnippet(call: CarryOverCall): Snippet {
  const { mark, idle, cuts, source } = call;
  const ranges = Object.entries(call.ranges).map(rangeLine);
  const tests = call.tests.map((params) => `${literal(params)},`);
  const block = (open: string, lines: string[], close: string): string =>
    [open, ...indented(lines, 2), `    ${close}`].join('\n');
  const settings = keywords({
    ranges: ranges.length > 0 ? block('{', ranges, '}') : '{}',
    mark: mark !== '' && literal(mark),
    idle: idle.length > 0 && literal(idle),
    cuts: cuts.length > 0 && literal(cuts),
    tests: tests.length > 0 && block('[', tests, ']'),
    source: source !== '' && literal(source),
  });
  const effects = [
    mark && `goes on in a copy of the study, in the same storage, whose name ends in "-${mark}"`,
    tests.length > 0 && `queues ${counted(tests.length, 'test trial')}`,
  ];
  return {
    kind: 'history',
    title: mark ? 'Code that carries the history over' : 'Code that queues the tests',
    instruction: `Paste this just before study.optimize(...). It ${effects.filter(Boolean).join(', and ')}. It is safe to run again.`,
    code: [
      definitionsIn(carryOverSource),
      ...(call.hasAwkwardChoices ? [`${exactChoices}\n`, 'parzen_exact_choices()'] : []),
      'study = parzen_carry_over(',
      ...indented(['study', ...settings].map((setting) => `${setting},`)),
      ')',
    ].join('\n'),
  };
}

function* notesOn({ trials }: Experiment, changes: ChangesAhead, isInOptuna: boolean): Generator<string> {
  const { ranges, tests, sampler, pruner } = changes;
  const bounds = ranges
    .filter((change) => !isIdle(change))
    .map(({ name, after }): [string, Parameter] => [name, after]);
  const outside = trials.filter((trial) => trial.state !== 'running' && !withinAll(trial, bounds)).length;
  const toScript = 'the Optuna script (Export, or parzen convert --to python) holds';
  if (!isInOptuna && ranges.length + tests.length > 0)
    yield `Not all of these trials are in an Optuna storage; ${toScript} them and any test trials.`;
  if (isInOptuna && ranges.some(({ before }) => isGuessed(before)))
    yield `If the table did not come from an Optuna storage that you still have, ${toScript} its trials.`;
  if (isInOptuna && outside > 0)
    yield `Outside the new ranges, and so left in the old study only: ${counted(outside, 'trial')}.`;
  if (isInOptuna && pruner && pruner.kind !== 'median' && trials.some(({ rungs }) => rungs))
    yield 'Optuna keeps the values that earlier trials had at the old rungs, so at first the new pruner stops fewer trials than it would in a new study.';
  const argument = sampler && adaptorArgument(sampler);
  if (argument) yield `The code keeps your sampler. To change it as advised, pass create_study ${argument}`;
}

const withoutPasswords = (snippet: Snippet): Snippet => ({
  ...snippet,
  code: withoutStoragePasswords(snippet.code),
});

/** Empty if nothing has changed since the last trial. The code names no storage: it takes the study's own. */
export function carryOver(experiment: Experiment, planned?: Experiment): CarryOver {
  const changes = changesAhead(experiment, planned);
  if (isFromScikitLearn(experiment))
    return { snippets: gridSnippets(experiment, changes).map(withoutPasswords), notes: [] };
  const { ranges, conditions } = changes;
  const isImported = isInOptuna(experiment);
  const call = carryOverCall(experiment);
  const snippets: Snippet[] = [];
  if (ranges.length > 0)
    snippets.push({
      kind: 'lines',
      title: 'Changed lines',
      instruction: 'In your objective, put these in place of the calls with the same names.',
      code: ranges
        .map((change) => suggestionLine(change, isImported && experiment.trials.length > 0))
        .join('\n'),
    });
  if (conditions.length > 0)
    snippets.push({
      kind: 'conditions',
      title: 'New conditions',
      instruction: 'In your objective, put each of these in place of the call that it begins with.',
      code: conditions.map(conditionLine).join('\n'),
    });
  if (isImported) snippets.push(...prunerSnippet(experiment, changes));
  if (call) snippets.push(historySnippet(call));
  return {
    snippets: snippets.map(withoutPasswords),
    notes: [...notesOn(experiment, changes, isImported)],
  };
}
