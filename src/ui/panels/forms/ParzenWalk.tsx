import type { ReactNode } from 'react';
import { formatNumber, formatValue, sentences } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import type { ModelStory, ParzenScene, ScorePart } from '../../../explain/parzen/form.ts';
import { newestSentence, SENTENCES } from '../../../explain/parzen/words.ts';
import { exclusionText } from '../../../explain/words.ts';
import { useViewState } from '../../state/hooks.ts';
import { drawnValue, knownOutcome, MOST_COLUMNS, MovesText, type Row, RowTable } from '../why/RowTable.tsx';
import { WhatIf } from '../why/WhatIf.tsx';
import type { FormProps } from './form-panels.tsx';

type TableProps = FormProps<ParzenScene>;

const GOOD = <span className="text-below">● good</span>;
const rest = (note: string): ReactNode => <span className="text-above">◆ {note}</span>;

/** The trials best first with the cut, then those that are above without a rank, then those left out. */
function RankTable(props: TableProps): ReactNode {
  const { study, scene } = props;
  const { tpe } = scene;
  const unranked = tpe.above.filter(
    (trial) => scene.roles[trial] === 'failed' || scene.roles[trial] === 'running',
  );
  const row = (trial: number, rank: string, group: ReactNode): Row => ({
    trial,
    cells: [rank, trial, drawnValue(props, trial), knownOutcome(props, trial), group],
  });
  const rowAt = (index: number): Row => {
    if (index < tpe.ranked.length) {
      const group = index < tpe.below.length ? GOOD : rest('the rest');
      const className = index === tpe.below.length - 1 ? 'cut' : undefined;
      return { ...row(tpe.ranked[index], String(index + 1), group), className };
    }
    const further = index - tpe.ranked.length;
    if (further < unranked.length) return row(unranked[further], '–', rest('counted as bad'));
    const exclusion = scene.excluded[further - unranked.length];
    return row(exclusion.trial, '–', `○ left out: ${exclusionText(scene, exclusion)}`);
  };
  const count = tpe.ranked.length + unranked.length + scene.excluded.length;
  return (
    <RowTable
      label="Trials by rank"
      headings={['rank', 'trial', scene.axis.name, study.names?.join(', ') ?? 'value', 'group']}
      count={count}
      rowAt={rowAt}
    />
  );
}

function KernelTable({ model, ...props }: TableProps & { model: ModelStory }): ReactNode {
  const { axis, space } = props.scene;
  const parameter = space[axis.name];
  const rowAt = (index: number): Row => {
    const inBelow = index < model.below.weights.length;
    const { trials, weights, sigmas } = inBelow ? model.below : model.above;
    const kernel = inBelow ? index : index - model.below.weights.length;
    const trial = trials.at(kernel);
    const centre = trial === undefined ? (sigmas ? 'mid-range' : 'all alike') : drawnValue(props, trial);
    const curve = inBelow ? <span className="text-below">● l(x)</span> : rest('g(x)');
    return {
      trial,
      className: inBelow && trial === undefined ? 'cut' : undefined,
      cells: [
        curve,
        trial ?? 'prior',
        centre,
        `${formatNumber(100 * weights[kernel], 3)}%`,
        sigmas ? formatNumber(sigmas[kernel], 3) : '–',
      ],
    };
  };
  const width = parameter.type !== 'categorical' && parameter.log ? 'width (σ, ln)' : 'width (σ)';
  const count = model.below.weights.length + model.above.weights.length;
  return (
    <RowTable
      label="Kernels"
      headings={['curve', 'trial', 'centre', 'weight', width]}
      count={count}
      rowAt={rowAt}
    />
  );
}

function CandidateTable({ scene, model }: { scene: ParzenScene; model: ModelStory }): ReactNode {
  const { candidates, winner } = model;
  const names = model.names.length <= MOST_COLUMNS ? model.names : [scene.axis.name];
  const order = [...candidates.keys()].sort((a, b) => candidates[b].score - candidates[a].score);
  const rowAt = (rank: number): Row => {
    const index = order[rank];
    const { params, logBelow, logAbove, score } = candidates[index];
    const values = names.map((name) => formatValue(own(params, name) ?? null));
    const label = index === winner ? <strong className="text-ratio">★ {index + 1}</strong> : index + 1;
    return {
      cells: [label, ...values, ...[logBelow, logAbove, score].map((number) => formatNumber(number, 3))],
    };
  };
  return (
    <RowTable
      label="Candidates by score"
      headings={['no.', ...names, 'log l', 'log g', 'score']}
      count={candidates.length}
      rowAt={rowAt}
    />
  );
}

function sourceText(source: ScorePart['source']): string {
  if (source === 'together') return 'the parameters in combination';
  return source === 'sampler' ? "Frontier's bonus for each on its own" : `${source.parameter} on its own`;
}

function PartsTable({ model: { parts } }: { model: ModelStory }): ReactNode {
  const largest = Math.max(...parts.map(({ score }) => Math.abs(score)), 1e-9);
  const total = parts.reduce((sum, { score }) => sum + score, 0);
  const rowAt = (index: number): Row => {
    if (index === parts.length)
      return { cells: [<strong key="total">its score</strong>, formatNumber(total, 3), ''] };
    const { source, score } = parts[index];
    const bar = (
      <span
        className={score < 0 ? 'part-bar against' : 'part-bar'}
        style={{ width: `${(50 * Math.abs(score)) / largest}%` }}
      />
    );
    return { cells: [sourceText(source), `${score > 0 ? '+' : ''}${formatNumber(score, 3)}`, bar] };
  };
  return (
    <RowTable
      label="Parts of the winner's score"
      headings={['part', 'log l − log g', 'against ↔ for']}
      count={parts.length + 1}
      rowAt={rowAt}
    />
  );
}

export default function ParzenWalk(props: FormProps<ParzenScene>): ReactNode {
  const [chosen] = useViewState('phase');
  const { study, scene } = props;
  const [phase, { model }] = [chosen ?? 'split', scene.tpe];
  const newest = chosen === 'split' && newestSentence(study, scene);
  return (
    <>
      <MovesText textOf={(move) => sentences(newest, SENTENCES[move](study, scene))} />
      {phase === 'split' && scene.number > 0 && <RankTable {...props} />}
      {phase === 'fit' && model && <KernelTable {...props} model={model} />}
      {phase === 'draw' && model && model.winner !== null && <CandidateTable scene={scene} model={model} />}
      {phase === 'pick' && model && model.winner !== null && <PartsTable model={model} />}
      <WhatIf />
    </>
  );
}
