import { lazy, type ReactNode, useState } from 'react';
import { parameterNames } from '../../../core/study/study.ts';
import { Lazy } from '../../controls/Lazy.tsx';
import { useDoc, useRun } from '../../state/hooks.ts';

const OwnTrialDialog = lazy(() => import('./OwnTrialDialog.tsx'));

export function OwnTrialButton({ className }: { className?: string }): ReactNode {
  const [asking, setAsking] = useState(false);
  const isBlank = useDoc(({ experiment }) => parameterNames(experiment).length === 0);
  const running = useRun(({ run }) => run !== undefined);
  return (
    <>
      <button
        type="button"
        className={className}
        disabled={isBlank || running}
        onClick={() => setAsking(true)}
      >
        Add your own trial…
      </button>
      <Lazy>{asking && <OwnTrialDialog onClose={() => setAsking(false)} />}</Lazy>
    </>
  );
}
