// What `parzen check` and `check(study)` in Python both say.

import { hasFix } from '../analysis/findings/apply.ts';
import { type Finding, nothingFound } from '../analysis/findings/finding.ts';
import { type Advice, adviceOn, type Review } from '../analysis/findings/findings.ts';
import { holdoutText, type Naming, QUESTION, verdictOf } from '../analysis/verdict.ts';
import { InputError } from '../core/errors.ts';
import { listed } from '../core/format.ts';
import { isImported } from '../core/study/study.ts';
import { changesAhead } from '../experiment/changes-ahead.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { adaptorArgument, prunerCall } from '../formats/python/samplers.ts';

function describe({ kind, message, mend }: Finding, inOptuna: boolean): string {
  const advice = mend ? [`  Fix: ${mend.label}.${mend.caution ? ` ${mend.caution}` : ''}`] : [];
  const line = inOptuna && mend && 'sampler' in mend && adaptorArgument(mend.sampler);
  if (line) advice.push(`  In Optuna: ${line}`);
  if (mend && 'pruner' in mend)
    advice.push(
      inOptuna
        ? `  In Optuna: pruner=${prunerCall(mend.pruner)}`
        : `  In the step: "pruner": ${JSON.stringify(mend.pruner)}`,
    );
  return [`[${kind}] ${message}`, ...advice].join('\n');
}

export function verdictText(review: Review, naming: Naming): string {
  const { answer, sentences, winners, holdout } = verdictOf(review);
  const lines = [
    `${QUESTION} ${answer}`,
    sentences.join(' '),
    ...winners.map(({ label, params }) => `${label}: ${params}`),
    ...(holdout ? [holdoutText(holdout, naming)] : []),
    ...(holdout?.code ? [`  ${holdout.code}`] : []),
  ];
  return lines.join('\n');
}

/** The verdict, and then the findings. */
export function reviewText(review: Review, naming: Naming): string {
  const { study, findings } = review;
  const list =
    findings.map((finding) => describe(finding, isImported(study))).join('\n\n') || nothingFound(study);
  return study.trials.length > 0 ? `${verdictText(review, naming)}\n\n${list}` : list;
}

/** A paragraph for each fix that was applied, and then for each finding that is left. */
export function reasonsFor({ study, findings, mended }: Advice): string[] {
  const { mends } = changesAhead(mended, study);
  const left = findings.filter(({ message }) => !mends.some(({ reason }) => reason === message));
  return [
    ...mends.map(({ reason, change, caution = '' }) => `${reason}\n  Applied: ${change}. ${caution}`.trim()),
    ...left.map((finding) => describe(finding, isImported(study))),
    ...(findings.length === 0 ? [nothingFound(study)] : []),
  ];
}

function named(findings: Finding[], names: string[]): Finding[] {
  const fixable = findings.filter(hasFix);
  const namesOf = (finding: Finding): string[] =>
    finding.parameter === null ? [finding.kind] : [finding.kind, finding.parameter];
  const known = new Set(fixable.flatMap(namesOf));
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined) {
    const others = known.size > 0 ? `choose from ${listed(known, 20)}` : 'no finding has one';
    throw new InputError(`there is no fix for "${unknown}"; ${others}`);
  }
  return fixable.filter((finding) => namesOf(finding).some((name) => names.includes(name)));
}

/** With the fixes of these parameters or kinds, or with all where none is named. */
export function adviceNamed(experiment: Experiment, names: string[] = []): Advice {
  return adviceOn(experiment, names.length > 0 ? { choose: (all) => named(all, names) } : {});
}
