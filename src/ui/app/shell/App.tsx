import { type ComponentType, type ReactNode, useLayoutEffect } from 'react';
import { useStore } from 'zustand';
import type { ViewState } from '../../../experiment/view-state.ts';
import { isAwaiting } from '../../../workspace/doc.ts';
import { Loading, lazy } from '../../controls/Lazy.tsx';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';
import { useTheme } from '../../state/theme.ts';
import { ExploreView } from '../../views/explore/ExploreView.tsx';
import { Header } from './Header.tsx';
import { Notices } from './Notices.tsx';
import './shell.css';

export const VIEW_TABLE: Record<ViewState['view'], { label: string; View: ComponentType }> = {
  explore: { label: 'Explore', View: ExploreView },
  steps: {
    label: 'Steps',
    View: lazy(() => import('../../views/steps/StepsView.tsx'), Loading),
  },
  study: {
    label: 'Study',
    View: lazy(() => import('../../views/study/StudyView.tsx'), Loading),
  },
  compare: {
    label: 'Study',
    View: lazy(() => import('../compare/CompareView.tsx'), Loading),
  },
  race: {
    label: 'Race',
    View: lazy(() => import('../../views/race/RaceView.tsx'), Loading),
  },
  lessons: {
    label: 'Lessons',
    View: lazy(() => import('../../views/lessons/LessonsView.tsx'), Loading),
  },
};

const FollowBar = lazy(() => import('../follow/FollowBar.tsx'));
const DataDialog = lazy(() => import('../../panels/objective/own-data/DataDialog.tsx'));

export function App(): ReactNode {
  const workspace = useWorkspace();
  const { View } = VIEW_TABLE[useDoc(({ viewState }) => viewState.view)];
  // Explore would take the blank experiment for a new problem, and ask for its ranges.
  const isEmpty = useDoc((doc) => isAwaiting(doc) && doc.viewState.view === 'explore');
  const [embed] = useViewState('embed');
  const followed = useDoc(({ follows, opening }) => follows && opening);
  const request = useStore(workspace.data, (data) => data.request);
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <>
      {!embed && <Header />}
      {followed !== undefined && <FollowBar key={followed} />}
      <main className="view">
        {isEmpty ? <p className="headline">The trials will appear here as they finish.</p> : <View />}
      </main>
      {!embed && (
        <footer className="footer note">
          Everything runs in this browser, and nothing is uploaded. <a href="licences.txt">Licences</a>
        </footer>
      )}
      {request && <DataDialog request={request} />}
      <Notices />
    </>
  );
}
