import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import type { GpScene } from '../../../explain/gp/form.ts';
import { forecastText, type LengthScale, shareText } from '../../../explain/gp/story.ts';
import { GP_SENTENCES } from '../../../explain/gp/words.ts';
import type { Phase } from '../../../explain/scene.ts';
import { exclusionText } from '../../../explain/words.ts';
import { useViewState } from '../../state/hooks.ts';
import {
  drawnValue,
  knownOutcome,
  MOST_COLUMNS,
  MovesText,
  type Row,
  RowTable,
  valueCell,
} from '../why/RowTable.tsx';
import type { FormProps } from './form-panels.tsx';

type GpProps = FormProps<GpScene>;

const short = (value: number): string => formatNumber(value, 3);

/** The model's trials, the newest first, and then those left out. */
function TrialTable(props: GpProps): ReactNode {
  const { scene } = props;
  const { gp } = scene;
  const fitted = new Map(gp.results.map((result) => [result.trial, result.fitted]));
  const rowAt = (index: number): Row => {
    const exclusion = index < gp.modelled.length ? undefined : scene.excluded[index - gp.modelled.length];
    const trial = exclusion?.trial ?? gp.modelled[gp.modelled.length - 1 - index];
    const mean = fitted.get(trial);
    const lack = gp.penalised.includes(trial) ? 'a penalty, so failed' : 'no result';
    const inModel = mean === undefined ? lack : formatNumber(mean);
    const standing = exclusion ? `○ left out: ${exclusionText(scene, exclusion)}` : inModel;
    return { trial, cells: [trial, drawnValue(props, trial), knownOutcome(props, trial), standing] };
  };
  return (
    <RowTable
      label="Trials in the model"
      headings={['trial', scene.axis.name, 'value', gp.weights.length > 1 ? 'fitted blend' : 'fitted mean']}
      count={gp.modelled.length + scene.excluded.length}
      rowAt={rowAt}
    />
  );
}

function LengthTable({ scene }: GpProps): ReactNode {
  const { lengths } = scene.gp;
  const distanceText = ({ name, distance }: LengthScale): string => {
    const parameter = scene.space[name];
    if (distance === undefined || parameter.type === 'categorical') return '–';
    return parameter.log ? `× ${short(distance)}` : short(distance);
  };
  const rowAt = (index: number): Row => {
    const { name, share } = lengths[index];
    const width = `${(100 * lengths[0].share) / share}%`;
    const bar = <span className="part-bar whole" style={{ width }} />;
    return { cells: [name, shareText(share), distanceText(lengths[index]), bar] };
  };
  return (
    <RowTable
      label="Length scales"
      headings={['parameter', 'length scale', 'in its units', 'effect']}
      count={lengths.length}
      rowAt={rowAt}
    />
  );
}

function CandidateTable({ scene }: GpProps): ReactNode {
  const { candidates, lengths, hurdles } = scene.gp;
  const names = lengths.length <= MOST_COLUMNS ? lengths.map(({ name }) => name).sort() : [scene.axis.name];
  const rowAt = (index: number): Row => {
    const candidate = candidates[index];
    return {
      cells: [
        index === 0 ? <strong className="text-ratio">★ 1</strong> : index + 1,
        ...names.map((name) => valueCell(own(candidate.params, name))),
        forecastText(candidate),
        ...(hurdles.length > 0 ? [shareText(candidate.chance)] : []),
        short(Math.exp(candidate.score)),
      ],
    };
  };
  return (
    <RowTable
      label="Candidates, best first"
      headings={['rank', ...names, 'mean (95% band)', ...(hurdles.length > 0 ? ['chance'] : []), 'score']}
      count={candidates.length}
      rowAt={rowAt}
    />
  );
}

export default function GpWalk(props: GpProps): ReactNode {
  const [phase = 'split'] = useViewState('phase');
  const { scene } = props;
  const { gp } = scene;
  const candidates = gp.candidates.length > 0 && <CandidateTable {...props} />;
  const tables: Record<Phase, ReactNode> = {
    split: scene.number > 0 && <TrialTable {...props} />,
    fit: gp.lengths.length > 0 && <LengthTable {...props} />,
    draw: candidates,
    pick: candidates,
  };
  return (
    <>
      <MovesText textOf={(move) => GP_SENTENCES[move](scene)} />
      {tables[phase]}
    </>
  );
}
