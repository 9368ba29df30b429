import { type ReactNode, useEffect, useState } from 'react';
import { createStore } from 'zustand';
import { perObject } from '../../../core/records.ts';
import { parameterNames } from '../../../core/study/study.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { formulaOf } from '../../../objectives/formula/definition.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { Menu } from '../../controls/Menu.tsx';
import { hookFor, useWorkspace } from '../../state/hooks.ts';
import { usePageEvent } from '../../state/host.ts';
import { DeclareDialog } from '../editors/DeclareDialog.tsx';
import { declare, knownRange, namesOnOffer } from './declare.ts';

const PasteDialog = lazy(() => import('./PasteDialog.tsx'));

type OpenDialog = 'one' | { pasted: string } | undefined;

function AddDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const [experiment] = useState<Experiment>(() => workspace.doc.getState().experiment);
  const begun = experiment.trials.length > 0;
  return (
    <DeclareDialog
      taken={parameterNames(experiment)}
      offers={new Map(namesOnOffer(experiment).map((name) => [name, knownRange(experiment, 0, name)]))}
      asksSoFar={begun && !experiment.objective}
      onDeclare={({ name, parameter, soFar }) =>
        declare(workspace, { [name]: parameter }, { soFar: soFar === undefined ? {} : { [name]: soFar } })
      }
      onClose={onClose}
    >
      {begun && formulaOf(experiment) && (
        <p className="note">
          A formula with one more parameter is a new study. The present one is kept as a version.
        </p>
      )}
    </DeclareDialog>
  );
}

const askingOf = perObject((_: Workspace) => createStore<{ asking?: OpenDialog }>(() => ({})));
const useAsking = hookFor(askingOf);

export const askForParameters = (workspace: Workspace, asking: OpenDialog): void =>
  askingOf(workspace).setState({ asking });

/** Optuna's lines mean the same wherever on the page they are pasted, the formula's field included. */
function onPaste(workspace: Workspace, event: ClipboardEvent): void {
  const pasted = event.clipboardData?.getData('text') ?? '';
  if (!/\.suggest_\w+\s*\(/.test(pasted) || event.target instanceof HTMLTextAreaElement) return;
  event.preventDefault();
  event.stopPropagation();
  askForParameters(workspace, { pasted });
}

export function AddParameters(): ReactNode {
  const workspace = useWorkspace();
  const asking = useAsking((state) => state.asking);
  const close = (): void => askForParameters(workspace, undefined);
  usePageEvent('paste', (event) => onPaste(workspace, event));
  useEffect(() => () => askForParameters(workspace, undefined), []);
  return (
    <>
      <Menu
        trigger={<Button className="small quiet">+ Add</Button>}
        items={[
          { label: 'A parameter…', run: () => askForParameters(workspace, 'one') },
          { label: 'Paste Optuna code…', run: () => askForParameters(workspace, { pasted: '' }) },
        ]}
      />
      {asking === 'one' && <AddDialog onClose={close} />}
      {typeof asking === 'object' && <PasteDialog pasted={asking.pasted} onClose={close} />}
    </>
  );
}
