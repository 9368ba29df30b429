import type { ReactNode } from 'react';
import { isParzen } from '../../../core/samplers/options.ts';
import { showObjection } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { Slider } from '../../controls/choices.tsx';
import { useViewState, useWorkspace } from '../../state/hooks.ts';
import { changeStepInView, useStep } from '../actions.ts';
import { tryOut } from '../build-up/moves.ts';

const KNOBS = [
  {
    field: 'gamma',
    label: 'Good share γ',
    stops: [0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 0.9],
  },
  { field: 'priorWeight', label: 'Prior weight', stops: [0.01, 0.1, 0.25, 0.5, 1, 2, 4, 10, 30] },
  { field: 'kernelWidth', label: 'Kernel width ×', stops: [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10] },
  { field: 'candidates', label: 'Candidates', stops: [1, 2, 4, 8, 12, 24, 48, 100, 200] },
] as const;

/** Tries other settings on this one decision. The study changes only if they are applied. */
export function WhatIf(): ReactNode {
  const workspace = useWorkspace();
  const { sampler } = useStep().step;
  const [preview] = useViewState('whatIf');
  const [embed] = useViewState('embed');
  if (!isParzen(sampler)) return null;
  const shown = preview && isParzen(preview) ? preview : sampler;
  const apply = (): void => showObjection(workspace, changeStepInView(workspace, { sampler: shown }));
  return (
    <div className="fields what-if">
      <strong>What if…</strong>
      <div className="row" style={{ visibility: preview ? undefined : 'hidden' }}>
        <Button className="small" onClick={() => tryOut(workspace, sampler)}>
          Reset
        </Button>
        {!embed && (
          <Button className="small" onClick={apply}>
            Apply
          </Button>
        )}
      </div>
      <div className="knobs">
        {KNOBS.map(({ field, label, stops }) => (
          <Slider
            key={field}
            label={label}
            value={shown[field] ?? 1}
            stops={stops}
            onChange={(value) => tryOut(workspace, { ...shown, [field]: value })}
          />
        ))}
      </div>
    </div>
  );
}
