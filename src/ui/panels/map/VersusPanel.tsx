import type { ReactNode } from 'react';
import { parameterNames } from '../../../core/study/study.ts';
import { stepInView } from '../../../workspace/documents.ts';
import { Segmented } from '../../controls/choices.tsx';
import { Note } from '../../controls/Explained.tsx';
import { Loading, lazy } from '../../controls/Lazy.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { useDoc, useViewState } from '../../state/hooks.ts';

const VersusSides = lazy(() => import('./VersusSides.tsx'), Loading);

const VIEWS = [
  { value: 'along', label: 'one parameter' },
  { value: 'map', label: 'map' },
  { value: 'hidden', label: 'hidden' },
] as const;

/** The selected decision as TPE and as a Gaussian process would make it. */
export function VersusPanel(): ReactNode {
  const isGp = useDoc((state) => stepInView(state).sampler.kind === 'gp');
  const hasMap = useDoc(({ experiment }) => parameterNames(experiment).length > 1);
  const [chosen = isGp ? 'map' : 'hidden', setView] = useViewState('versus');
  const view = chosen === 'map' && !hasMap ? 'along' : chosen;
  const options = VIEWS.filter(({ value }) => hasMap || value !== 'map');
  return (
    <Panel
      className="wide-panel comparison"
      title="The same trials under TPE and a Gaussian process"
      actions={
        <Segmented label="How the two are compared" value={view} options={options} onChange={setView} />
      }
    >
      <Note text="TPE asks where good trials are common. A Gaussian process predicts the value itself, and how sure it is." />
      {view !== 'hidden' && <VersusSides view={view} />}
    </Panel>
  );
}
