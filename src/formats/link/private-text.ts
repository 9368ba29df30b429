import { toJson, trialName } from '../../core/format.ts';
import { failedInOwnCode } from '../../core/steps/failures.ts';
import { type Json, RUN, type Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { ViewState } from '../../experiment/view-state.ts';
import { heldOutOf } from '../../objectives/xgboost/own/held-out.ts';

// Text that the user's code recorded may hold a key, a path or a person's name. It enters a link, or a file to send,
// only when picked.

/** The reasons of failed trials and the notes of an import quote the user too, so they are picked under these names. */
export const FAILURE_REASONS = 'why-it-failed';
export const IMPORT_NOTES = 'import-notes';

/** The openings of reasons that are all this program's own words. */
const OWN_WORDS =
  /^(the command (exited with code \d+|was killed by SIG[A-Z\d]+|timed out after [\d.]+ s)|the objective is (NaN|not a number)|marked as failed by hand)/;

const REASON_LEFT_OUT = 'the reason is left out of links';

/** JSON has no way to write these numbers, so they are kept as strings. */
const NON_FINITE = ['NaN', 'Infinity', '-Infinity'];

/** An object's keys are text as well: a dict of scores may be keyed by customer or by path. */
function holdsText(value: Json): boolean {
  if (typeof value === 'string') return !NON_FINITE.includes(value);
  if (typeof value !== 'object' || value === null) return false;
  return Array.isArray(value) ? value.some(holdsText) : Object.keys(value).length > 0;
}

function isText(trial: Trial, name: string, value: Json): boolean {
  if (!holdsText(value)) return false;
  // The keys of the held-out scores are this program's, as long as there are no others.
  const scores = name === 'heldOut' && heldOutOf(trial);
  return !scores || Object.keys(scores).length !== Object.keys(Object(value)).length;
}

/** As much of the reason as cannot have come from the user's code or data. */
function publicReason({ objective, steps }: Experiment, trial: Trial): string | undefined {
  const isOurs = objective && steps[trial.step].ended !== 'imported' && !failedInOwnCode(trial);
  if (trial.error === undefined || isOurs) return trial.error;
  return OWN_WORDS.exec(trial.error)?.[0] ?? REASON_LEFT_OUT;
}

export interface TextAttribute {
  name: string;
  /** Every different text that it holds, in order of first appearance. Lists and objects are given as JSON. */
  values: string[];
}

/** All that a link leaves out of the experiment unless it is picked. */
export function textAttributes(experiment: Experiment): TextAttribute[] {
  const found = new Map<string, Set<string>>();
  const add = (name: string, value: Json): unknown =>
    found.set(
      name,
      (found.get(name) ?? new Set<string>()).add(typeof value === 'string' ? value : toJson(value)),
    );
  for (const trial of experiment.trials) {
    for (const [name, value] of Object.entries(trial.attrs ?? {}))
      if (isText(trial, name, value)) add(name, value);
    if (trial.error !== undefined && trial.error !== publicReason(experiment, trial))
      add(FAILURE_REASONS, trial.error);
  }
  for (const note of experiment.notes ?? []) add(IMPORT_NOTES, note);
  return [...found].map(([name, values]) => ({ name, values: [...values] }));
}

/** The reason for a fix may quote the name of a run. */
function withoutRunNames({ steps, trials }: Experiment): Experiment['steps'] {
  const named = trials.filter(({ attrs }) => typeof attrs?.[RUN] === 'string');
  const unnamed = (reason: string): string =>
    named.reduce((text, trial) => text.replaceAll(trialName(trial, '').replace(/^ \d+/, ''), ''), reason);
  return steps.map((step) =>
    step.mends
      ? { ...step, mends: step.mends.map((fix) => ({ ...fix, reason: unnamed(fix.reason) })) }
      : step,
  );
}

/** The experiment with no text attribute but the `picked` ones. */
function withPickedText(experiment: Experiment, picked: readonly string[]): Experiment {
  const trials = experiment.trials.map((trial): Trial => {
    const { attrs, error, ...rest } = trial;
    const kept = Object.entries(attrs ?? {}).filter(
      ([name, value]) => picked.includes(name) || !isText(trial, name, value),
    );
    const reason = picked.includes(FAILURE_REASONS) ? error : publicReason(experiment, trial);
    return {
      ...rest,
      ...(reason !== undefined && { error: reason }),
      ...(kept.length > 0 && { attrs: Object.fromEntries(kept) }),
    };
  });
  const steps = picked.includes(RUN) ? experiment.steps : withoutRunNames(experiment);
  return {
    ...experiment,
    notes: picked.includes(IMPORT_NOTES) ? experiment.notes : undefined,
    steps,
    trials,
  };
}

/**
 * The view without its mentions of the attributes that are `leftOut`. Study's filter holds a column's value, and the id
 * of a column that shows one key of an object holds that key.
 */
function withoutMentions(viewState: ViewState, leftOut: readonly string[]): ViewState {
  const isKey = (column?: string): boolean =>
    leftOut.some((name) => column?.startsWith(`key [${toJson(name)},`));
  const isWhole = (column: string): boolean =>
    leftOut.some(
      (name) => column === `attribute ${name}` || (name === FAILURE_REASONS && column === 'error'),
    );
  const { filter, against, baseline, sorting } = viewState;
  return {
    ...viewState,
    // The other studies of a comparison stay behind.
    view: viewState.view === 'compare' ? 'study' : viewState.view,
    filter: filter && {
      ...filter,
      only: filter.only?.filter(([column]) => !isKey(column) && !isWhole(column)),
    },
    against: isKey(against?.x) || isKey(against?.y) ? undefined : against,
    baseline: isKey(baseline?.source) ? undefined : baseline,
    sorting: isKey(sorting?.id) ? undefined : sorting,
  };
}

export interface Sendable {
  experiment: Experiment;
  viewState: ViewState;
  /** The names of the text attributes that stay behind. */
  leftOut: string[];
}

/** All that others may get of an experiment and its view. `picked` names text attributes. */
export function sendable(whole: Experiment, viewState: ViewState, picked: readonly string[]): Sendable {
  const leftOut = textAttributes(whole)
    .map(({ name }) => name)
    .filter((name) => !picked.includes(name));
  // A short command could be guessed from its digest, with any password in it.
  const {
    commandDigest: _command,
    fingerprint: _files,
    seal: _seal,
    ...experiment
  } = withPickedText(whole, picked);
  // The held-out score may be one key of an object, and the key is text.
  if (leftOut.some((name) => whole.holdout?.startsWith(`${name}.`))) experiment.holdout = undefined;
  return { experiment, viewState: withoutMentions(viewState, leftOut), leftOut };
}
