import type { Annotation, Shape } from 'plotly.js';
import type { Axis } from '../../../analysis/axis.ts';
import { hasAgreements } from '../../../analysis/curves.ts';
import { testsOf } from '../../../analysis/findings/apply.ts';
import { type Finding, isAboutPruning } from '../../../analysis/findings/finding.ts';
import type { JudgedStudy } from '../../../analysis/gains.ts';
import { holdoutReader } from '../../../analysis/holdout.ts';
import { plainRole, type Role } from '../../../analysis/roles.ts';
import { shareOf, sortedBy } from '../../../analysis/statistics.ts';
import { formatNumber, sentences } from '../../../core/format.ts';
import { firstRungOf } from '../../../core/pruners/registry.ts';
import { own } from '../../../core/records.ts';
import type { Parameter } from '../../../core/space/parameter.ts';
import type { Study } from '../../../core/study/study.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { type Figure, withExtras } from '../../plot/figure.ts';
import { band, heading, type Span, spansOf, upright } from '../../plot/guides.ts';
import { faded, type Palette } from '../../plot/palette.ts';
import type { Scale } from '../../plot/scale.ts';
import { withWholeNames } from '../long-names.ts';
import { agreementFigure } from './agreement.ts';
import { curvesFigure } from './curves.ts';
import { scatterFigure } from './scatter.ts';
import { byColumn, byNumber, byParameter, byResult, type TrialSet } from './trial-set.ts';

function boundsOf(axis: Axis, parameter: Parameter | undefined): number[] {
  return parameter && parameter.type !== 'categorical' ? spansOf(axis, parameter).flat() : [];
}

/** Results against one parameter, between its latest bounds. */
export function sliceFigure(set: TrialSet<Study>, name: string, palette: Palette): Figure {
  const x = byParameter(set, name);
  const latest = set.study.steps.map((step) => own(step.space, name)).findLast(Boolean);
  const figure = withExtras(scatterFigure(set, [x, byResult(set, { room: 4 })], palette), {
    shapes: boundsOf(x.axis, latest).map((at) => upright('bound', at, { color: palette.muted, width: 1 })),
  });
  return withWholeNames(figure, x);
}

/** How the trials that a finding speaks of are drawn, and what to call them. Else they are the best trials. */
const SPOKEN_OF: Partial<Record<Finding['kind'], [Role, string]>> = {
  failing: ['failed', 'Crosses are failed trials'],
  'pruner-misleads': ['below', 'Every trial ran to its end'],
  constant: ['plain', 'Every complete trial has the same result'],
  'pruned-region': ['pruned', 'Triangles are pruned trials'],
  'untried-range': ['plain', 'No trial lies in the shaded part'],
  'not-judged': ['below', 'Blue dots are the only trials to judge by'],
  plateau: ['below', 'Blue marks where the gains ended, and the best'],
  'failing-region': ['failed', 'Crosses are failed trials'],
  'infeasible-region': ['infeasible', 'Open diamonds are trials that broke a constraint'],
  'stuck-running': ['running', 'Squares are trials that never finished'],
  'suspect-range': ['left-out', 'Open circles are the trials that it affects'],
  repeats: ['left-out', 'Open circles are repeats'],
  'out-of-range': ['left-out', 'Open circles are out of range'],
};

/** As a share of a phone's plot. */
const LABEL_WIDTH = 0.28;

/** A bound and its proposal share a label if they are close, and a label that would run into another is left out. */
function boundLabels(
  x: Scale,
  bounds: number[],
  proposed: number[],
  palette: Palette,
): Partial<Annotation>[] {
  const isClose = (a: number, b: number): boolean => Math.abs(shareOf(x, a) - shareOf(x, b)) < LABEL_WIDTH;
  const labels = bounds.flatMap((at, side) => {
    const to = proposed[side] ?? at;
    const now = { at, text: `bound ${formatNumber(at)}`, color: palette.ink };
    if (to === at) return [now];
    const next = { at: to, text: `proposed ${formatNumber(to)}`, color: palette.fresh };
    return isClose(at, to) ? [{ ...next, text: `${now.text} → ${formatNumber(to)}` }] : [next, now];
  });
  return sortedBy(labels, ({ color }) => Number(color === palette.ink))
    .filter(({ at }, index, all) => !all.slice(0, index).some((other) => isClose(at, other.at)))
    .map(({ at, text, color }) => ({
      ...heading(text, at, x.log),
      font: { color },
      ...(shareOf(x, at) > 0.85 && { xanchor: 'right', xshift: 28 }),
    }));
}

function regionOf({ evidence: { region, choice } }: Finding, axis: Axis): Span[] {
  if (region) return spansOf(axis, { type: 'float', low: region[0], high: region[1] });
  return choice === undefined ? [] : spansOf(axis, { type: 'categorical', choices: [choice] });
}

/** The slice along a finding's parameter (or else the trial number), with the bounds and the proposed ones. */
export function evidenceFigure(study: JudgedStudy, finding: Finding, palette: Palette): Figure {
  const { kind, evidence, mend, step } = finding;
  const name = finding.kind === 'no-effect' ? finding.parameters[0] : finding.parameter;
  const spoken = new Set(evidence.trials);
  const [role, key] = SPOKEN_OF[kind] ?? ['below', 'Blue dots are the best trials'];
  // A pruned trial may be among the best, but is drawn at its last report and must not pass for a result.
  const keepsState = (trial: Trial): boolean =>
    role === 'plain' ||
    (kind === 'suspect-range' && trial.state !== 'complete') ||
    (role === 'below' && trial.state === 'pruned');
  const set: TrialSet<Study> = {
    study,
    trials: study.trials,
    objective: evidence.objective,
    roleOf: (trial) => (spoken.has(trial.number) && !keepsState(trial) ? role : plainRole(trial)),
  };
  if (isAboutPruning(finding) && hasAgreements(study.trials, study.directions))
    return agreementFigure(set, palette, mend && 'pruner' in mend ? firstRungOf(mend.pruner) : undefined);
  if (isAboutPruning(finding) && evidence.trials.length > 0) return curvesFigure(set, palette);
  if (kind === 'overtuned') {
    const score = byColumn(set, study.holdout ?? '', holdoutReader(study));
    const caption = 'Blue dots are the best trials by the objective.';
    return withExtras(scatterFigure(set, [byNumber(set), score], palette), { caption });
  }
  const y = byResult(set, { room: 4 });
  if (name === null || !Object.hasOwn(study.trials[evidence.trials[0]]?.params ?? {}, name))
    return withExtras(scatterFigure(set, [byNumber(set), y], palette), { caption: `${key}.` });

  const proposed = mend && 'range' in mend ? mend.range : undefined;
  const steps = proposed
    ? [...study.steps, { ...study.steps[step], space: { [name]: proposed } }]
    : study.steps;
  const x = byParameter({ ...set, study: { ...study, steps } }, name);
  const bounds = boundsOf(x.axis, own(study.steps[step].space, name));
  const moved = boundsOf(x.axis, proposed).filter((at, side) => bounds.length > 0 && at !== bounds[side]);
  const tests = testsOf(finding).flatMap((params) => x.place(own(params, name)) ?? []);
  const shade = faded(role === 'below' ? palette.below : palette.failed, 0.1);
  const shapes: Partial<Shape>[] = [
    ...regionOf(finding, x.axis).map((span) => band('region', span, shade)),
    ...bounds.map((at) => upright('bound', at, { color: palette.ink, width: 1.5 })),
    ...tests.map((at) => upright('test', at, { color: palette.fresh, width: 1, dash: 'dot' })),
    ...moved.map((at) => upright('proposed bound', at, { color: palette.fresh, width: 2, dash: 'dash' })),
  ];
  // Later steps held the parameter still, so their trials say nothing about it.
  const trials = study.trials.filter((trial) => trial.step <= step);
  const figure = withExtras(scatterFigure({ ...set, trials }, [x, y], palette), {
    // The best trials often lie right on a bound.
    shapes: shapes.map((shape) => ({ ...shape, layer: 'below' })),
    annotations: boundLabels(x, bounds, boundsOf(x.axis, proposed), palette),
    caption: sentences(
      `${key}.`,
      tests.length > 0 && 'Dotted lines are the trials to test.',
      (kind === 'log-scale' || ('rule' in finding && finding.rule === 'linear-scale')) &&
        proposed &&
        'The axis has the proposed log scale.',
    ),
  });
  return withWholeNames(
    { ...figure, layout: { ...figure.layout, margin: { l: 60, r: 30, t: 20, b: 42 } } },
    x,
  );
}
