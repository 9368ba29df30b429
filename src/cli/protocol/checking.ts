import * as z from 'zod/mini';
import { countsLine } from '../../analysis/headline.ts';
import { withHoldout } from '../../analysis/holdout.ts';
import { prunerDefinition } from '../../core/pruners/registry.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { changesAhead } from '../../experiment/changes-ahead.ts';
import { experimentFromJson, experimentToJson } from '../../experiment/file.ts';
import { carryOver, carryOverCall, finishesPruned } from '../../formats/python/carry-over.ts';
import { prunerCall } from '../../formats/python/samplers.ts';
import { toCellReport, toReport } from '../../report/report.ts';
import { adviceNamed, reasonsFor, reviewText, verdictText } from '../advice.ts';
import { printable } from '../terminal.ts';
import type { Reading } from './reading.ts';

const checkSchema = z.strictObject({
  applies: z.nullish(z.enum(['copy', 'moves'])),
  holdout: z.nullish(z.string()),
});

/** A report's fixes are those of the study as it was checked, so the other program keeps that and sends it back. */
const checkedSchema = z.strictObject({ checked: z.string(), names: z.optional(z.array(z.string())) });

export async function check(request: unknown, reading: Reading): Promise<object> {
  const { applies, holdout } = parseWith(checkSchema, request);
  const experiment = withHoldout(await reading.experiment(), holdout ?? undefined);
  const advice = adviceNamed(experiment);
  const { study, findings } = advice;
  const heading = [study.title, countsLine(study)].filter(Boolean).join(': ');
  return {
    findings,
    verdict: printable(verdictText(advice, 'keyword')),
    text: printable(`${heading}\n\n${reviewText(advice, 'keyword')}`),
    html: toCellReport(advice, applies ?? undefined),
    checked: experimentToJson(experiment),
  };
}

export function report(request: unknown): object {
  return { html: toReport(adviceNamed(experimentFromJson(parseWith(checkedSchema, request).checked))) };
}

export function fix(request: unknown): object {
  const { checked, names } = parseWith(checkedSchema, request);
  const advice = adviceNamed(experimentFromJson(checked), names);
  const { snippets, notes } = carryOver(advice.mended);
  const { ranges, mends, pruner } = changesAhead(advice.mended);
  return {
    call: carryOverCall(advice.mended),
    reasons: reasonsFor(advice).map(printable),
    lines: snippets.find(({ kind }) => kind === 'lines')?.code,
    conditions: snippets.flatMap(({ kind, instruction, code }) =>
      kind === 'conditions' ? `${instruction}\n${code}` : [],
    ),
    notes,
    pruner: pruner && { ...prunerDefinition(pruner).inOptuna(pruner), call: prunerCall(pruner) },
    finishesPruned: finishesPruned(advice.mended),
    // A flexible study takes the ranges as moves.
    before: Object.fromEntries(ranges.flatMap(({ name, before }) => (before ? [[name, before]] : []))),
    after: Object.fromEntries(ranges.map(({ name, after }) => [name, after])),
    why: mends.map(({ reason, change }) => `${reason} Fix: ${change}.`).join(' '),
  };
}
