// What a user pastes into their own Optuna code, to go on there with the changes made here.

import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { counted } from '../../core/format.ts';
import { idleValueOf, isGuessed, type Limits, type Parameter } from '../../core/space/parameter.ts';
import { SIDES } from '../../core/space/reach.ts';
import { latestDeclarations, withinAll } from '../../core/steps/holding.ts';
import { isWaiting } from '../../core/study/trial.ts';
import { type ChangesAhead, changesAhead, type RangeChange } from '../../experiment/changes-ahead.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { wasTriedBeyond } from '../../experiment/tried-beyond.ts';
import { CUT_BOUNDS } from '../optuna/cut-bounds.ts';
import { withoutStoragePasswords } from '../passwords.ts';
import { argumentsOfRange, distribution, indented, literal } from './literals.ts';
import { adaptorArgument } from './samplers.ts';

export interface Snippet {
  title: string;
  /** Where it goes. Fixed words, without any of the user's. */
  instruction: string;
  code: string;
}

export interface WayBack {
  snippets: Snippet[];
  /** Each is one line of ASCII, so that it can be a comment. */
  notes: string[];
}

/** How the name of a study ends that the code below has made. */
const MENDED = /-mended-[0-9a-f]{6}$/;

const suggestion = (name: string, range: Parameter): string =>
  `trial.suggest_${range.type}(${literal(name)}, ${argumentsOfRange(range)})`;

function suggestionLine({ name, before, after }: RangeChange): string {
  const was = before ? `was ${argumentsOfRange(before)}` : 'new';
  const guess = isGuessed(before) ? ', as guessed from the values: check both bounds' : '';
  return `${suggestion(name, after)}  # ${was}${guess}`;
}

const isIdle = ({ after }: RangeChange): boolean => idleValueOf(after) !== undefined;

const queueing = ({ tests }: ChangesAhead): string[] =>
  tests.length > 0 ? [`for test_params in ${literal(tests)}:`, '    study.enqueue_trial(test_params)'] : [];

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

/**
 * Optuna refuses another scale or other choices under a name that a study has, and models parameters jointly only
 * while all trials share their ranges. So the trials are copied into a new study, declared under the new ranges.
 */
function copying(experiment: Experiment, changes: ChangesAhead, mark: string): string[] {
  const { names } = experiment;
  const ranges = changes.ranges.map(
    ({ name, after }) => `${literal(name)}: optuna.distributions.${distribution(after)}`,
  );
  const idle = changes.ranges.filter(isIdle).map(({ name, after }) => [name, idleValueOf(after)]);
  const cuts = cutsOf(experiment, changes);
  const name = `old_study.study_name.split("-mended-")[0] + "-${mark}"`;
  return [
    `old_study = ${studyToGoOnFrom(experiment)}`,
    `new_ranges = {${ranges.join(', ')}}`,
    `same_setup = dict(study_name=${name}, storage=study._storage, sampler=study.sampler, pruner=study.pruner)`,
    'for sampler_cache in [part for part in vars(study.sampler).values() if hasattr(part, "_include_pruned")]:',
    '    sampler_cache.__init__(sampler_cache._include_pruned)  # A sampler that has run remembers the old ranges.',
    'try:',
    '    study = optuna.create_study(directions=old_study.directions, **same_setup)',
    'except optuna.exceptions.DuplicatedStudyError:  # An earlier run has made the copy.',
    '    study = optuna.load_study(**same_setup)',
    'else:',
    ...indented([
      ...(cuts.length > 0
        ? [
            `study._storage.set_study_system_attr(study._study_id, "${CUT_BOUNDS}", ${literal(cuts)})  # No later mend undoes these cuts.`,
          ]
        : []),
      'for old in old_study.get_trials():',
      ...indented([
        ...(idle.length > 0
          ? [
              `for held, held_at in [pair for pair in ${literal(idle)} if pair[0] in old.params]:`,
              '    old.user_attrs[held + " was"], old.params[held] = old.params[held], held_at',
            ]
          : []),
        'old.distributions.update({n: d for n, d in new_ranges.items() if n in old.params})',
        // These samplers' records describe the old ranges.
        'old.system_attrs = {k: v for k, v in old.system_attrs.items() if not k.startswith(("cma", "parzen"))}',
        'if old.state.name != "RUNNING" and all(old.params[n] in d.choices if hasattr(d, "choices") else d._contains(old.params[n]) for n, d in old.distributions.items()):',
        '    study.add_trial(old)',
      ]),
      ...queueing(changes),
      ...(names ? [`study.set_metric_names(${literal(names)})`] : []),
      'for attr in {**old_study.user_attrs, "copied_from": old_study.study_name}.items():',
      '    study.set_user_attr(*attr)',
    ]),
    'assert "copied_from" in study.user_attrs, f"{study.study_name} is half copied: wait for the process that is copying it, or else delete it"',
  ];
}

/** After an earlier mend, the user may put this code in place of that one's, or below it. */
function studyToGoOnFrom({ title = '' }: Experiment): string {
  return MENDED.test(title)
    ? `optuna.load_study(study_name=${literal(title)}, storage=study._storage, sampler=study.sampler, pruner=study.pruner)`
    : 'study';
}

function queueingOnce(experiment: Experiment, changes: ChangesAhead, mark: string): string[] {
  const source = studyToGoOnFrom(experiment);
  return [
    ...(source === 'study' ? [] : [`study = ${source}`]),
    `if "${mark}" not in study.user_attrs:`,
    ...indented([...queueing(changes), `study.set_user_attr("${mark}", True)`]),
  ];
}

function historySnippet(experiment: Experiment, changes: ChangesAhead, mark: string): Snippet {
  const copies = changes.ranges.length > 0;
  const tests = changes.tests.length > 0 && `queues ${counted(changes.tests.length, 'test trial')}`;
  const copy = copies && `goes on in a copy of the study, in the same storage, whose name ends in "-${mark}"`;
  return {
    title: copies ? 'Code that carries the history over' : 'Code that queues the tests',
    instruction: `Paste this just before study.optimize(...). It ${[copy, tests].filter(Boolean).join(', and ')}. It is safe to run again.`,
    code: (copies ? copying : queueingOnce)(experiment, changes, mark).join('\n'),
  };
}

function* notesOn({ trials }: Experiment, changes: ChangesAhead, isInOptuna: boolean): Generator<string> {
  const { ranges, tests, sampler } = changes;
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
  const argument = sampler && adaptorArgument(sampler);
  if (argument) yield `The code keeps your sampler. To change it as advised, pass create_study ${argument}`;
}

/** Empty if nothing has changed since the last trial. The code names no storage: it takes the study's own. */
export function wayBack(experiment: Experiment): WayBack {
  const { steps, trials } = experiment;
  const changes = changesAhead(experiment);
  const { ranges, tests } = changes;
  const isInOptuna = trials.every((trial) => isWaiting(trial) || steps[trial.step].ended === 'imported');
  // Other changes, or the same ones after more trials, must not land in this copy.
  const digest = sha256(utf8ToBytes(literal([ranges.map(suggestionLine), tests, trials.length])));
  const snippets: Snippet[] = [];
  if (ranges.length > 0)
    snippets.push({
      title: 'Changed lines',
      instruction: 'In your objective, put these in place of the calls with the same names.',
      code: ranges.map(suggestionLine).join('\n'),
    });
  if (isInOptuna && ranges.length + tests.length > 0)
    snippets.push(historySnippet(experiment, changes, `mended-${bytesToHex(digest).slice(0, 6)}`));
  return {
    snippets: snippets.map((snippet) => ({ ...snippet, code: withoutStoragePasswords(snippet.code) })),
    notes: [...notesOn(experiment, changes, isInOptuna)],
  };
}
