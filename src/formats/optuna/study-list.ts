import { counted, formatNumber } from '../../core/format.ts';
import { signOf } from '../../core/study/trial.ts';
import { breaksConstraint } from './constraints.ts';
import { type StoredStudy, type StudyEntry, type StudySummary, summaryOf } from './stored-study.ts';

function bestOf({ directions, trials }: StoredStudy): number[] {
  const complete = trials.filter((trial) => trial.state === 'complete' && !breaksConstraint(trial));
  return directions.map((direction, objective) => {
    const sign = signOf(direction);
    const losses = complete.map(({ values = [] }) => sign * values[objective]).filter(Number.isFinite);
    return sign * losses.reduce((a, b) => Math.min(a, b), Infinity);
  });
}

/** Each study with its best values. One that cannot be read is listed without, and says why when it is opened. */
export async function studyList(entries: readonly StudyEntry[]): Promise<StudySummary[]> {
  const list: StudySummary[] = [];
  for (const entry of entries) {
    const best = await (entry.readBest?.() ?? entry.read().then(bestOf)).catch(() => []);
    list.push({ ...summaryOf(entry), ...(best.length > 0 && best.every(Number.isFinite) && { best }) });
  }
  return list;
}

/** "60 trials, best 0.93". Several objectives have a value each, which need not come from one trial. */
export function sizeAndBest({ trials, best }: StudySummary): string {
  const values = best?.map((value) => formatNumber(value)).join(' / ');
  return counted(trials, 'trial') + (values ? `, best ${values}` : '');
}
