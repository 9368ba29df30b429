import type { ReactNode } from 'react';
import { roleIn } from '../../../analysis/roles.ts';
import { formatNumber, formatValue, outcomeText } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import { valueIn } from '../../../core/steps/history.ts';
import type { Study } from '../../../core/study/study.ts';
import type { DecisionScene } from '../../../explain/decision-scene.ts';
import type { GpStory, LengthScale } from '../../../explain/gp/story.ts';
import { forecastText, GP_SENTENCES, shareText } from '../../../explain/gp/words.ts';
import { exclusionText, type Phase } from '../../../explain/parzen/words.ts';
import { explained } from '../../controls/Explained.tsx';
import { usePlace, useWorkspace } from '../../state/hooks.ts';
import { type Row, RowTable } from './RowTable.tsx';

interface GpProps {
  study: Study;
  scene: DecisionScene;
  gp: GpStory;
}

const short = (value: number): string => formatNumber(value, 3);

/** The model's trials, the newest first, and then those left out. */
function TrialTable({ study, scene, gp }: GpProps): ReactNode {
  const fitted = new Map(gp.results.map((result) => [result.trial, result.fitted]));
  const rowAt = (index: number): Row => {
    const exclusion = index < gp.modelled.length ? undefined : scene.excluded[index - gp.modelled.length];
    const trial = exclusion?.trial ?? gp.modelled[gp.modelled.length - 1 - index];
    const [value, mean] = [valueIn(study.trials[trial], scene.axis.name, study.defaults), fitted.get(trial)];
    const inModel = mean === undefined ? 'no result' : formatNumber(mean);
    return {
      trial,
      cells: [
        trial,
        value === undefined ? '–' : formatValue(value),
        roleIn(scene, trial) === 'running' ? 'running' : outcomeText(study.trials[trial]),
        exclusion ? `○ left out: ${exclusionText(scene, exclusion)}` : inModel,
      ],
    };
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

function LengthTable({ scene, gp: { lengths } }: GpProps): ReactNode {
  const distanceText = ({ name, distance }: LengthScale): string => {
    const parameter = scene.space[name];
    if (distance === undefined || parameter.type === 'categorical') return 'choices are 100% apart';
    return parameter.log ? `a factor of ${short(distance)}` : short(distance);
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
      headings={['parameter', 'length scale', 'in its units', 'how fast results change']}
      count={lengths.length}
      rowAt={rowAt}
    />
  );
}

const MOST_COLUMNS = 3;

function CandidateTable({ scene, gp: { candidates, lengths, hurdles } }: GpProps): ReactNode {
  const names = lengths.length <= MOST_COLUMNS ? lengths.map(({ name }) => name).sort() : [scene.axis.name];
  const rowAt = (index: number): Row => {
    const candidate = candidates[index];
    const values = names.map((name) => own(candidate.params, name));
    return {
      cells: [
        index === 0 ? <strong className="text-ratio">★ 1</strong> : index + 1,
        ...values.map((value) => (value === undefined ? '–' : formatValue(value))),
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
  const workspace = useWorkspace();
  const [phase = 'split'] = usePlace('phase');
  const { scene, gp } = props;
  const candidates = gp.candidates.length > 0 && <CandidateTable {...props} />;
  const tables: Record<Phase, ReactNode> = {
    split: scene.number > 0 && <TrialTable {...props} />,
    fit: gp.lengths.length > 0 && <LengthTable {...props} />,
    draw: candidates,
    pick: candidates,
  };
  return (
    <>
      <p className="why-text">{explained(workspace, GP_SENTENCES[phase](scene, gp))}</p>
      {tables[phase]}
    </>
  );
}
