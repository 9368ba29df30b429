import { Square, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { counted, formatCount } from '../../../core/format.ts';
import { dismiss } from '../../../workspace/notices.ts';
import { stopRun } from '../../../workspace/run.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { useDoc, useRun, useWorkspace } from '../../state/hooks.ts';

/** Floats over every view while a run is going, so that Stop is always in reach. */
function RunProgress(): ReactNode {
  const workspace = useWorkspace();
  const run = useRun((state) => state.run);
  const count = useDoc(({ experiment }) => experiment.trials.length);
  if (!run) return null;
  const [done, total] = [count - run.from, run.to - run.from];
  const known = Number.isFinite(total) && total > 0;
  return (
    <div className="notice run-progress" aria-busy="true">
      <p>
        {known && `Running: ${formatCount(done)} of ${counted(total, 'trial')}`}
        {!known && (total === 0 ? 'Running' : `Running: ${counted(done, 'trial')}`)}
        {run.doing && <small className="note">{run.doing}</small>}
      </p>
      <progress
        aria-label="Progress of the run"
        max={known ? total : undefined}
        value={known ? done : undefined}
      />
      <Button className="primary" disabled={run.stopping} onClick={() => stopRun(workspace)}>
        <Square size={12} fill="currentColor" /> {run.stopping ? 'Stopping…' : 'Stop'}
      </Button>
    </div>
  );
}

export function Notices(): ReactNode {
  const workspace = useWorkspace();
  const notices = useStore(workspace.notices, (state) => state.notices);
  return (
    <div className="notices">
      {notices.map(({ id, text, tone, action }) => (
        <div key={id} className={`notice notice-${tone}`} role={tone === 'info' ? 'status' : 'alert'}>
          <p>{text}</p>
          {action && (
            <Button
              className="small"
              onClick={() => {
                dismiss(workspace, id);
                action.run();
              }}
            >
              {action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(workspace, id)} />
        </div>
      ))}
      <RunProgress />
    </div>
  );
}
