import { lazy, type ReactNode } from 'react';
import { xgboostOf } from '../../../objectives/xgboost/definition.ts';
import { Lazy } from '../../controls/Lazy.tsx';
import { useDoc } from '../../state/hooks.ts';

const ModelResults = lazy(() => import('./ModelResults.tsx'));

export function ModelResultsSlot(): ReactNode {
  const isShown = useDoc(
    ({ experiment, viewState }) => xgboostOf(experiment) && experiment.trials.length > 0 && !viewState.lesson,
  );
  return <Lazy>{isShown && <ModelResults />}</Lazy>;
}
