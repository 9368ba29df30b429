import { lazy, type ReactNode } from 'react';
import { traitsOf } from '../../../core/samplers/options.ts';
import type { Step } from '../../../core/study/study.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { Checkbox } from '../../controls/Checkbox.tsx';
import { Lazy } from '../../controls/Lazy.tsx';

const WideningNotes = lazy(() => import('./WideningNotes.tsx'));

interface WidenSwitchProps {
  step: Step;
  index: number;
  onChange(change: Partial<Step>): Objection;
}

/** The step's `widen`, and what widening has done. */
export function WidenSwitch({ step, index, onChange }: WidenSwitchProps): ReactNode {
  if (traitsOf(step.sampler).plansAhead) return null;
  return (
    <>
      <Checkbox
        label="Let the bounds widen themselves"
        hint="When the best trial presses on a bound, the run moves it, up to the parameter’s limit"
        checked={step.widen === true}
        onChange={(on) => onChange({ widen: on || undefined })}
      />
      <Lazy>{(step.widen || step.widened) && <WideningNotes index={index} reason={step.widened} />}</Lazy>
    </>
  );
}
