import { lazy, type ReactNode, useLayoutEffect } from 'react';
import { useStore } from 'zustand';
import { Lazy } from '../../controls/Lazy.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { useTheme } from '../../state/theme.ts';
import { Header } from './Header.tsx';
import { Notices } from './Notices.tsx';
import { VIEW_TABLE } from './views.ts';
import { Welcome } from './Welcome.tsx';
import './shell.css';

const FollowBar = lazy(async () => ({ default: (await import('../follow/FollowBar.tsx')).FollowBar }));
const DataDialog = lazy(() => import('../../panels/objective/data/DataDialog.tsx'));

export function App(): ReactNode {
  const workspace = useWorkspace();
  const { View } = VIEW_TABLE[useDoc(({ viewState }) => viewState.view)];
  const embed = useDoc(({ viewState }) => viewState.embed);
  const followed = useDoc(({ follows, opening }) => follows && opening);
  const request = useStore(workspace.data, (data) => data.request);
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <>
      {!embed && <Header />}
      {!embed && <Welcome />}
      <Lazy>{followed !== undefined && <FollowBar key={followed} />}</Lazy>
      <main className="view">
        <Lazy shown>
          <View />
        </Lazy>
      </main>
      {!embed && (
        <footer className="footer note">
          Everything runs in this browser, and nothing is uploaded. <a href="licences.txt">Licences</a>
        </footer>
      )}
      <Lazy>{request && <DataDialog request={request} />}</Lazy>
      <Notices />
    </>
  );
}
