import { ChevronDown, Ellipsis, Plus, Redo2, TriangleAlert, Undo2 } from 'lucide-react';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { blankExperiment } from '../../../experiment/readiness.ts';
import { FRESH_VIEW_STATE, VIEWS } from '../../../experiment/view-state.ts';
import { newDoc } from '../../../workspace/doc.ts';
import { goToView, nextIn, open } from '../../../workspace/documents.ts';
import { redo, undo } from '../../../workspace/edit.ts';
import { hasSaving } from '../../../workspace/persist/saving.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { Menu, type MenuItem } from '../../controls/Menu.tsx';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';
import { usePageEvent } from '../../state/host.ts';
import { chooseTheme, useTheme } from '../../state/theme.ts';
import { useLayout } from '../../state/use-layout.ts';
import { OpenButton } from '../open/OpenButton.tsx';
import { exportItems, ShareButton } from '../share/ShareControls.tsx';
import { VIEW_TABLE } from './App.tsx';

const GalleryDialog = lazy(() => import('../gallery/GalleryDialog.tsx'));
const SavedDialog = lazy(() => import('../saved/SavedDialog.tsx'));

function onShortcut(workspace: Workspace, event: KeyboardEvent): void {
  // A field with text that has not been taken yet has an undo of its own.
  const typing =
    event.target instanceof Element &&
    event.target.closest('[data-typing], textarea, [contenteditable], dialog');
  const key = event.key.toLowerCase();
  if (typing || !(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return;
  event.preventDefault();
  if (key === 'y' || event.shiftKey) redo(workspace);
  else undo(workspace);
}

/** Why the browser is not keeping the work, in a workspace that saves. */
function useSavingProblem(): string | undefined {
  const workspace = useWorkspace();
  const status = hasSaving(workspace) ? workspace.saving.status : undefined;
  return useSyncExternalStore(status?.subscribe ?? (() => () => {}), () => status?.getState().problem);
}

function Views(): ReactNode {
  const workspace = useWorkspace();
  const [current] = useViewState('view');
  const items = VIEWS.map((view) => ({
    label: VIEW_TABLE[view].label,
    run: () => goToView(workspace, view),
  }));
  const chosen = VIEW_TABLE[current].label;
  return (
    <nav className="views" aria-label="Views">
      {useLayout() === 'phone' ? (
        <Menu
          trigger={
            <Button className="quiet" aria-current="page">
              {chosen} <ChevronDown size={16} />
            </Button>
          }
          items={items}
        />
      ) : (
        items.map(({ label, run }) => (
          <Button
            key={label}
            className="quiet"
            aria-current={label === chosen ? 'page' : undefined}
            onClick={run}
          >
            {label}
          </Button>
        ))
      )}
    </nav>
  );
}

export function Header(): ReactNode {
  const workspace = useWorkspace();
  const isPhone = useLayout() === 'phone';
  const [dialog, setDialog] = useState<'examples' | 'saved'>();
  const close = (): void => setDialog(undefined);
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  const savingProblem = useSavingProblem();
  const canUndo = useDoc((state) => nextIn(state, 'past') !== undefined);
  const canRedo = useDoc((state) => nextIn(state, 'future') !== undefined);
  usePageEvent('keydown', (event) => onShortcut(workspace, event));

  const withoutRoom: MenuItem[] = [
    { label: 'Undo', disabled: !canUndo, run: () => undo(workspace) },
    { label: 'Redo', disabled: !canRedo, run: () => redo(workspace) },
    { label: 'Examples', run: () => setDialog('examples') },
  ];
  const more: MenuItem[] = [
    ...(isPhone ? withoutRoom : []),
    ...(hasSaving(workspace) ? [{ label: 'Saved in this browser', run: () => setDialog('saved') }] : []),
    { label: 'Compare studies', run: () => goToView(workspace, 'compare') },
    { label: `Switch to the ${other} theme`, run: () => chooseTheme(other) },
    ...exportItems(workspace).map((item, index) => ({
      ...item,
      heading: index === 0 ? 'Export' : undefined,
    })),
  ];
  return (
    <header className="header">
      <div className="header-start">
        <h1>
          <img src="icon.svg" alt="" width={24} height={24} />
          <span>Parzen Playground</span>
        </h1>
        {!isPhone && (
          <Button className="quiet" aria-haspopup="dialog" onClick={() => setDialog('examples')}>
            Examples <ChevronDown size={14} />
          </Button>
        )}
      </div>
      <Views />
      <div className="header-actions">
        {savingProblem && (
          <Button className="not-saving" title={savingProblem} onClick={() => setDialog('saved')}>
            <TriangleAlert size={16} /> <span>Not saving</span>
          </Button>
        )}
        {!isPhone && (
          <>
            <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={() => undo(workspace)} />
            <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={() => redo(workspace)} />
          </>
        )}
        <Button
          className="quiet"
          onClick={() => open(workspace, newDoc(blankExperiment(), FRESH_VIEW_STATE))}
        >
          <Plus size={16} /> <span>New problem</span>
        </Button>
        <OpenButton />
        <ShareButton />
        <Menu
          trigger={<IconButton icon={Ellipsis} label="More" title="Saved work, theme and export" />}
          items={more}
        />
      </div>
      {dialog === 'examples' && <GalleryDialog onClose={close} />}
      {dialog === 'saved' && hasSaving(workspace) && <SavedDialog workspace={workspace} onClose={close} />}
    </header>
  );
}
