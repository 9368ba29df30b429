import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { dismiss } from '../../../workspace/notices.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { RunProgress } from './RunProgress.tsx';

export function Notices(): ReactNode {
  const workspace = useWorkspace();
  const notices = useStore(workspace.notices, (state) => state.notices);
  return (
    <div className="notices">
      {notices.map(({ id, text, tone, action }) => (
        <div key={id} className={`notice notice-${tone}`} role={tone === 'info' ? 'status' : 'alert'}>
          <p>{text}</p>
          {action && (
            <button
              type="button"
              className="small"
              onClick={() => {
                dismiss(workspace, id);
                action.run();
              }}
            >
              {action.label}
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(workspace, id)} />
        </div>
      ))}
      <RunProgress />
    </div>
  );
}
