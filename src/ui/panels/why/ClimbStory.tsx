import type { ReactNode } from 'react';
import { formatValue } from '../../../core/format.ts';
import type { ClimbDecision } from '../../../core/samplers/hill-climb/decision.ts';
import type { Study } from '../../../core/study/study.ts';
import { climbSentences, knownValue } from '../../../explain/climb/words.ts';
import type { DecisionScene } from '../../../explain/decision-scene.ts';
import { explained } from '../../controls/Explained.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { type Row, RowTable } from './RowTable.tsx';

interface ClimbProps {
  study: Study;
  scene: DecisionScene;
  climb: ClimbDecision;
}

export function ClimbStory({ study, scene, climb }: ClimbProps): ReactNode {
  const workspace = useWorkspace();
  const { path, neighbours } = climb;
  const next = neighbours.findIndex(({ trial }) => trial === undefined);
  const rowAt = (index: number): Row => {
    const neighbour = neighbours[index];
    const { changed, params, trial } = neighbour;
    const when =
      trial ??
      (index === next && path.at(-1)?.trial !== undefined ? (
        <strong className="text-ratio">★ this one</strong>
      ) : (
        'not yet'
      ));
    return {
      trial,
      cells: [`${changed} → ${formatValue(params[changed])}`, knownValue(study, scene, neighbour), when],
    };
  };
  return (
    <>
      <p className="why-text">{explained(workspace, climbSentences(study, scene, climb))}</p>
      {neighbours.length > 0 && (
        <RowTable
          label="Neighbours"
          headings={['neighbour', 'value', 'trial']}
          count={neighbours.length}
          rowAt={rowAt}
        />
      )}
    </>
  );
}
