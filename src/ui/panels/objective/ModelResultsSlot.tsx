import { lazy, type ReactNode } from 'react';
import { xgboostOf } from '../../../objectives/xgboost/definition.ts';
import { Lazy } from '../../controls/Lazy.tsx';
import { useDoc } from '../../state/hooks.ts';

const ModelResults = lazy(() => import('./ModelResults.tsx'));

export function ModelResultsSlot(): ReactNode {
  const isShown = useDoc(
    ({ experiment, place }) => xgboostOf(experiment) && experiment.trials.length > 0 && !place.lesson,
  );
  return <Lazy>{isShown && <ModelResults />}</Lazy>;
}
